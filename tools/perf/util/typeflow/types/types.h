#include "typeflow/api/types.h"
