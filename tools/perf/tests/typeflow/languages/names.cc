// SPDX-License-Identifier: GPL-2.0
// A thunk that holds its method's body, and templates.

struct Widget { virtual void draw(); long x, y; };
struct Listener { virtual void clicked() = 0; long rank; };
struct Menu : Widget, Listener { long chosen, clicks; void clicked() override; };

void Widget::draw() {}
void Menu::clicked() { clicks++; }

template <class T, int N> struct Slot { long age; T *item; };
struct Job { long state, retries; } a_job;

extern "C" void age(Slot<const Job *, 3> *slot) { slot->age++; }
