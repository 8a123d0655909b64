#include "typeflow/api/reader.h"
