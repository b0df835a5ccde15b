// For a file that defines WRAP, and then includes the lists of MPI functions.
#pragma once

#include <mpi.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ARGUMENT(f, n) , a##n
#define EACH_0(item, f, comma)
#define EACH_1(item, f, comma) item(f, 0)
#define EACH_2(item, f, comma) EACH_1(item, f, comma) comma() item(f, 1)
#define EACH_3(item, f, comma) EACH_2(item, f, comma) comma() item(f, 2)
#define EACH_4(item, f, comma) EACH_3(item, f, comma) comma() item(f, 3)
#define EACH_5(item, f, comma) EACH_4(item, f, comma) comma() item(f, 4)
#define EACH_6(item, f, comma) EACH_5(item, f, comma) comma() item(f, 5)
#define EACH_7(item, f, comma) EACH_6(item, f, comma) comma() item(f, 6)
#define EACH_8(item, f, comma) EACH_7(item, f, comma) comma() item(f, 7)
#define EACH_9(item, f, comma) EACH_8(item, f, comma) comma() item(f, 8)
#define EACH_10(item, f, comma) EACH_9(item, f, comma) comma() item(f, 9)
#define EACH_11(item, f, comma) EACH_10(item, f, comma) comma() item(f, 10)
#define EACH_12(item, f, comma) EACH_11(item, f, comma) comma() item(f, 11)
#define EACH_13(item, f, comma) EACH_12(item, f, comma) comma() item(f, 12)
#define COMMA() ,
#define NO_COMMA()

/// WRAP of a function, and of its twin for large counts where there is one.
#if MPI_VERSION >= 4
#define WRAP_LARGE(name, count, tracer) WRAP(name, count, tracer) WRAP(name##_c, count, tracer)
#else
#define WRAP_LARGE WRAP
#endif
// NOLINTEND(bugprone-macro-parentheses)
