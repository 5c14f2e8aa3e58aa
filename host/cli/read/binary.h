/* Numbers in binary files, at any alignment and in either byte order. */
#ifndef NEARPAIRS_BINARY_H
#define NEARPAIRS_BINARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct binary_type {
    char kind; /* 'f', 'i' or 'u'. */
    size_t bytes;
    bool big_endian;
} binary_type;

uint64_t binary_bits(const char *bytes, size_t count, bool big_endian);

/* Wide enough to keep 64-bit integers apart. */
long double binary_value(const char *bytes, binary_type type);

/* Whether values of this type are decided in float32. */
static inline bool binary_is_single(binary_type type)
{
    return type.kind == 'f' && type.bytes <= sizeof(float);
}

#endif
