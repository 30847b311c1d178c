/* IPAMIR, the incremental MaxSAT interface of Niskanen, Berg and Jarvisalo (SAT 2022), as Satchel implements it.
 *
 * A literal is a non-zero int32_t other than INT32_MIN, as in DIMACS, and needs no declaration. Any number of solvers
 * may exist, and different threads may use different solvers at the same time. */
#ifndef SATCHEL_IPAMIR_H
#define SATCHEL_IPAMIR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the solver's name. */
const char *ipamir_signature(void);

/* Returns a solver without clauses, or NULL if there is no memory. */
void *ipamir_init(void);

/* Frees a solver. */
void ipamir_release(void *solver);

/* Appends a literal to the current hard clause. 0 ends the clause, which then is permanent. */
void ipamir_add_hard(void *solver, int32_t lit_or_zero);

/* Makes it cost weight if lit is true, and replaces the earlier weight of lit. -lit has a weight of its own. */
void ipamir_add_soft_lit(void *solver, int32_t lit, uint64_t weight);

/* Requires lit to be true in the next ipamir_solve only. */
void ipamir_assume(void *solver, int32_t lit);

/* Minimises the cost. It returns
 *   30 for an optimal model,
 *   20 if there is no model,
 *   10 if it was stopped with a model, and 0 if it was stopped without one,
 *   40 after an invalid literal or a failed allocation, or if the weights add up to more than 2^64 - 2. */
int ipamir_solve(void *solver);

/* Returns the cost of the model, after ipamir_solve has returned 10 or 30. */
uint64_t ipamir_val_obj(void *solver);

/* Returns lit if it is true in that model, and otherwise -lit. A variable that no call has used is false. */
int32_t ipamir_val_lit(void *solver, int32_t lit);

/* Makes ipamir_solve call terminate(state) on its caller's thread every few milliseconds, and stop once the result is not
 * 0. terminate may be NULL. */
void ipamir_set_terminate(void *solver, void *state, int (*terminate)(void *state));

#ifdef __cplusplus
}
#endif

#endif
