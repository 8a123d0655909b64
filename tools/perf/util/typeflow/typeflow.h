#include "typeflow/api/typeflow.h"
