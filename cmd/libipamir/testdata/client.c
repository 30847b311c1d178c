/* A client of the library: it compares random call sequences with brute force, and checks the return codes. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "ipamir.h"

#define CHECK(condition) \
  if (!(condition)) exit(fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition) > 0)

enum { VARIABLE_COUNT = 8, STEP_COUNT = 20, SEED_COUNT = 200 };
static const int32_t variables[VARIABLE_COUNT] = {1, 2, 3, 4, 9, 1000, 70000, 5000000};

static uint64_t draw_number(uint64_t *random_state, uint64_t limit) {
  *random_state = *random_state * 6364136223846793005u + 1442695040888963407u;
  return (*random_state >> 4 ^ *random_state >> 33) % limit;
}

/* A literal has the index 2 * i for variables[i], and 2 * i + 1 for its negation. */
static int32_t get_lit(int index) { return index % 2 ? -variables[index / 2] : variables[index / 2]; }

static int holds_in(unsigned assignment, int index) { return (assignment >> index / 2 & 1) != (unsigned)index % 2; }

static uint64_t compute_cost(unsigned assignment, const uint64_t *weights) {
  uint64_t cost = 0;
  for (int index = 0; index < 2 * VARIABLE_COUNT; index++) cost += holds_in(assignment, index) ? weights[index] : 0;
  return cost;
}

static void check_random_sequence(uint64_t seed) {
  void *solver = ipamir_init();
  uint64_t weights[2 * VARIABLE_COUNT] = {0}, random_state = seed;
  char is_excluded[1 << VARIABLE_COUNT] = {0};
  for (int step = 0; step < STEP_COUNT; step++) {
    int clause[3], assumption = (int)draw_number(&random_state, 4 * VARIABLE_COUNT);
    for (int i = 0; i < 3; i++) {
      clause[i] = (int)draw_number(&random_state, 2 * VARIABLE_COUNT);
      ipamir_add_hard(solver, get_lit(clause[i]));
    }
    ipamir_add_hard(solver, 0);
    int soft = (int)draw_number(&random_state, 2 * VARIABLE_COUNT), is_assumed = assumption < 2 * VARIABLE_COUNT;
    weights[soft] = draw_number(&random_state, seed % 2 ? 5 : (uint64_t)1 << 60);
    ipamir_add_soft_lit(solver, get_lit(soft), weights[soft]);
    if (is_assumed) ipamir_assume(solver, get_lit(assumption));

    uint64_t optimum = UINT64_MAX;
    for (unsigned a = 0; a < sizeof is_excluded; a++) {
      is_excluded[a] |= !holds_in(a, clause[0]) && !holds_in(a, clause[1]) && !holds_in(a, clause[2]);
      if (!is_excluded[a] && (!is_assumed || holds_in(a, assumption)) && compute_cost(a, weights) < optimum) {
        optimum = compute_cost(a, weights);
      }
    }
    CHECK(ipamir_solve(solver) == (optimum == UINT64_MAX ? 20 : 30));
    if (optimum == UINT64_MAX) continue;
    unsigned model = 0;
    for (int i = 0; i < VARIABLE_COUNT; i++) {
      CHECK(ipamir_val_lit(solver, variables[i]) == ipamir_val_lit(solver, -variables[i]));
      model |= (unsigned)(ipamir_val_lit(solver, variables[i]) > 0) << i;
    }
    CHECK(ipamir_val_obj(solver) == optimum && compute_cost(model, weights) == optimum);
    CHECK(!is_excluded[model] && (!is_assumed || holds_in(model, assumption)));
  }
  ipamir_release(solver);
}

static void *check_random_sequences(void *first_seed) {
  for (uint64_t seed = 0; seed < SEED_COUNT; seed++) check_random_sequence(*(uint64_t *)first_seed + seed);
  return NULL;
}

typedef struct {
  pthread_t thread;
  int remaining_calls;
} countdown;

static int count_down(void *state) {
  countdown *c = state;
  CHECK(pthread_equal(c->thread, pthread_self()));
  return --c->remaining_calls <= 0;
}

/* No solver proves the optimum of this random Max-3-SAT formula before the countdown ends. */
static void check_termination(void) {
  enum { HARD_VARIABLE_COUNT = 500, SOFT_COUNT = 5000 };
  void *solver = ipamir_init();
  uint64_t random_state = 1;
  for (int32_t relaxation = HARD_VARIABLE_COUNT + 1; relaxation <= HARD_VARIABLE_COUNT + SOFT_COUNT; relaxation++) {
    for (int i = 0; i < 3; i++) {
      int32_t variable = 1 + (int32_t)draw_number(&random_state, HARD_VARIABLE_COUNT);
      ipamir_add_hard(solver, draw_number(&random_state, 2) ? variable : -variable);
    }
    ipamir_add_hard(solver, relaxation);
    ipamir_add_hard(solver, 0);
    ipamir_add_soft_lit(solver, relaxation, 1);
  }
  countdown c = {pthread_self(), 200};
  ipamir_set_terminate(solver, &c, count_down);
  CHECK(ipamir_solve(solver) == 10 && c.remaining_calls == 0 && ipamir_val_obj(solver) > 0);
  ipamir_release(solver);
}

static void check_edge_cases(void) {
  void *solver = ipamir_init();
  CHECK(ipamir_solve(solver) == 30 && ipamir_val_obj(solver) == 0 && ipamir_val_lit(solver, 5) == -5);
  ipamir_add_hard(solver, INT32_MAX);
  CHECK(ipamir_solve(solver) == 30); /* the clause is not complete */
  ipamir_add_hard(solver, 0);
  ipamir_add_soft_lit(solver, INT32_MAX, UINT64_MAX - 1);
  CHECK(ipamir_solve(solver) == 30 && ipamir_val_obj(solver) == UINT64_MAX - 1);
  CHECK(ipamir_val_lit(solver, -INT32_MAX) == INT32_MAX);
  ipamir_add_soft_lit(solver, 1, 1);
  CHECK(ipamir_solve(solver) == 40);
  ipamir_add_soft_lit(solver, 1, 0);
  CHECK(ipamir_solve(solver) == 30);
  ipamir_assume(solver, INT32_MIN);
  CHECK(ipamir_solve(solver) == 40);
  ipamir_release(solver);
}

int main(void) {
  pthread_t other_thread;
  uint64_t first_seeds[2] = {0, SEED_COUNT};
  CHECK(pthread_create(&other_thread, NULL, check_random_sequences, &first_seeds[1]) == 0);
  check_random_sequences(&first_seeds[0]);
  CHECK(pthread_join(other_thread, NULL) == 0);
  check_termination();
  check_edge_cases();
  return printf("%s passes\n", ipamir_signature()) < 0;
}
