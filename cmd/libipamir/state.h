/* The state of a solver in C memory. It buffers the input and holds the model, since each call into Go is slow. */
#ifndef SATCHEL_STATE_H
#define SATCHEL_STATE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  void *elements;
  size_t count, capacity;
} satchel_buffer;

typedef struct {
  int32_t lit;
  uint64_t weight;
} satchel_soft;

typedef struct {
  uintptr_t session;          /* a cgo.Handle, or 0 before the first solve */
  satchel_buffer hard;        /* of int32_t: clauses that each end with 0, and then the current one */
  satchel_buffer softs;       /* of satchel_soft */
  satchel_buffer assumptions; /* of int32_t */
  int has_failed;             /* an allocation has failed, or Go has panicked */

  int (*terminate)(void *state);
  void *terminate_state;

  uint64_t cost;
  uint8_t *value_bits; /* by variable */
  size_t value_byte_count;
} satchel_state;

/* Returns the result of the terminate function, or 0 if there is none. */
int satchel_should_terminate(satchel_state *state);

/* Stores the true literals of a model. It sets has_failed if there is no memory. */
void satchel_store_model(satchel_state *state, const int32_t *lits, size_t count);

#endif
