// SPDX-License-Identifier: GPL-2.0
/* Two functions whose code is the same, one that has an alias, and one by itself. */
#ifdef __cplusplus
extern "C" {
#endif

struct disk { long id, size; };
struct port { long id, speed; };

long disk_size(struct disk *disk) { return disk->size; }
long port_speed(struct port *port) { return port->speed; }

long aliased(struct disk *disk) { return disk->id; }
long other_name(struct disk *disk) __attribute__((alias("aliased")));

long alone(struct disk *disk) { return disk->id * disk->size; }

#ifdef __cplusplus
}
#endif
