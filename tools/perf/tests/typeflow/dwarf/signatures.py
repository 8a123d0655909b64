# SPDX-License-Identifier: GPL-2.0
"""signatures.py SEED: prints functions f0, f1... with random parameters, in both C and C++.

Among the parameters are pointers to struct p0, p1..., each of which the function uses.
"""

import random
import sys

NR_FUNCTIONS, NR_AGGREGATES, MAX_PARAMETERS = 300, 150, 12
FLOATS = ["float", "double", "_Complex float", "_Complex double", "long double", "v8", "v16"]
SCALARS = ["char", "short", "int", "long", "void *", "__int128", "float", "double", *FLOATS]

rng = random.Random(sys.argv[1])
aggregates = ["struct empty"]


def member(number, choices):
    if choices is SCALARS and rng.random() < 0.1:
        return f"int m{number} : {rng.randrange(1, 20)};"
    kind = rng.choice(aggregates if rng.random() < 0.15 else choices)
    return f"{kind} m{number}{rng.choice(['', '', '', '', '[1]', '[2]', '[3]'])};"


def aggregate(number):
    keyword = rng.choice(["struct"] * 4 + ["union"])
    choices = rng.choice([SCALARS, SCALARS[:8], FLOATS, [rng.choice(FLOATS)]])
    members = " ".join(member(n, choices) for n in range(rng.choice([1, 1, 2, 2, 3, 4])))
    # Packing that moves no member does not show in debug info.
    if keyword == "struct" and rng.random() < 0.1:
        members = f"char c; {rng.choice(['short', 'int', 'float', 'double'])} m;"
        print(f"struct __attribute__((packed)) a{number} {{ {members} }};")
    else:
        print(f"{keyword} a{number} {{ {members} }};")
    aggregates.append(f"{keyword} a{number}")


def value():
    return rng.choice(rng.choice([SCALARS, aggregates, aggregates]))


def function(number):
    is_pointer = [rng.random() < 0.45 for _ in range(rng.randrange(2, MAX_PARAMETERS))] + [True]
    parameters = [f"struct p{n} *p{n}" if pointer else f"{value()} x{n}"
                  for n, pointer in enumerate(is_pointer)]
    body = "".join(f"sink = p{n}; " for n, pointer in enumerate(is_pointer) if pointer)
    result = rng.choice(["void", value()])
    if result != "void":
        body += f"return *({result} *)sink; "
    print(f"{result} f{number}({', '.join(parameters)}) {{ {body}}}")


print('#ifdef __cplusplus\nextern "C" {\n#endif')
print("typedef float v8 __attribute__((vector_size(8)));")
print("typedef int v16 __attribute__((vector_size(16)));")
print("struct empty {}; static void *volatile sink;")
for n in range(MAX_PARAMETERS):
    print(f"struct p{n} {{ int member; }};")
for n in range(NR_AGGREGATES):
    aggregate(n)
for n in range(NR_FUNCTIONS):
    function(n)
print("#ifdef __cplusplus\n}\n#endif")
