/* The tests' own memory. Running out of it ends the program. */
#ifndef TESTS_MEMORY_H
#define TESTS_MEMORY_H

#include <stddef.h>

/* Exactly as large as asked, so that a sanitizer sees any access past the end. Never NULL. */
void *zeroed_array(size_t count, size_t item_bytes);

/* NULL if `array` is. */
void *copied_array(const void *array, size_t count, size_t item_bytes);

void *resized_array(void *array, size_t count, size_t item_bytes);

/* The two functions of a plain npr_allocator. */
void *allocate_aligned(void *user, size_t bytes, size_t alignment);
void release_aligned(void *user, void *memory, size_t bytes);

#endif
