//go:build cgo

#include "ipamir.h"

#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"
#include "state.h"

/* Appends an element to a buffer, or sets has_failed. */
static inline void append_element(satchel_state *state, satchel_buffer *buffer, const void *element, size_t size) {
  if (buffer->count == buffer->capacity) {
    size_t capacity = 2 * buffer->capacity + 64;
    void *elements = realloc(buffer->elements, capacity * size);
    if (elements == NULL) {
      state->has_failed = 1;
      return;
    }
    buffer->elements = elements;
    buffer->capacity = capacity;
  }
  memcpy((char *)buffer->elements + size * buffer->count++, element, size);
}

static uint32_t get_variable(int32_t lit) { return lit < 0 ? 0u - (uint32_t)lit : (uint32_t)lit; }

int satchel_should_terminate(satchel_state *state) {
  return state->terminate != NULL && state->terminate(state->terminate_state) != 0;
}

void satchel_store_model(satchel_state *state, const int32_t *lits, size_t count) {
  size_t byte_count = 0;
  for (size_t i = 0; i < count; i++) {
    if (get_variable(lits[i]) / 8 >= byte_count) byte_count = get_variable(lits[i]) / 8 + 1;
  }
  if (byte_count > state->value_byte_count) { /* calloc leaves the pages of unused variables untouched */
    free(state->value_bits);
    state->value_bits = calloc(byte_count, 1);
    state->value_byte_count = state->value_bits == NULL ? 0 : byte_count;
    state->has_failed |= state->value_bits == NULL;
  }
  for (size_t i = 0; i < count && state->value_bits != NULL; i++) {
    uint32_t variable = get_variable(lits[i]);
    uint8_t *byte = &state->value_bits[variable / 8], mask = (uint8_t)(1u << variable % 8);
    *byte = lits[i] > 0 ? *byte | mask : *byte & (uint8_t)~mask;
  }
}

const char *ipamir_signature(void) { return "satchel"; }

void *ipamir_init(void) { return calloc(1, sizeof(satchel_state)); }

void ipamir_release(void *solver) {
  satchel_state *state = solver;
  if (state == NULL) return;
  satchelDeleteSession(state);
  free(state->hard.elements);
  free(state->softs.elements);
  free(state->assumptions.elements);
  free(state->value_bits);
  free(state);
}

void ipamir_add_hard(void *solver, int32_t lit_or_zero) {
  satchel_state *state = solver;
  append_element(state, &state->hard, &lit_or_zero, sizeof lit_or_zero);
}

void ipamir_add_soft_lit(void *solver, int32_t lit, uint64_t weight) {
  satchel_state *state = solver;
  satchel_soft soft = {lit, weight};
  append_element(state, &state->softs, &soft, sizeof soft);
}

void ipamir_assume(void *solver, int32_t lit) {
  satchel_state *state = solver;
  append_element(state, &state->assumptions, &lit, sizeof lit);
}

int ipamir_solve(void *solver) { return satchelSolve(solver); }

uint64_t ipamir_val_obj(void *solver) { return ((satchel_state *)solver)->cost; }

int32_t ipamir_val_lit(void *solver, int32_t lit) {
  satchel_state *state = solver;
  uint32_t variable = get_variable(lit);
  int is_true = variable / 8 < state->value_byte_count && state->value_bits[variable / 8] >> variable % 8 & 1;
  return (int32_t)(is_true ? variable : 0u - variable);
}

void ipamir_set_terminate(void *solver, void *state, int (*terminate)(void *state)) {
  ((satchel_state *)solver)->terminate = terminate;
  ((satchel_state *)solver)->terminate_state = state;
}
