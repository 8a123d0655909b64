#include "typeflow/api/containers.h"
