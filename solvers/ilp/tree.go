package ilp

import (
	"container/heap"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// node is a subproblem: its parent with one more column literal.
type node struct {
	parent    *node
	depth     int
	branch    cnf.Lit        // NoLit at the root
	distance  float64        // 1 minus the value of branch in the parent's LP solution
	fixings   []cnf.Lit      // the solver's literals that reduced cost fixing has assigned in this subtree
	bound     uint64         // exact; the parent's until the node is solved
	objective float64        // of the LP; the parent's until the node is solved
	basis     *simplex.Basis // of the parent, until the node is solved
	level     int            // the solver's decision level after fixings, while the node is in tree.path
	proof     nodeProof
}

// basisRowBytes is the size of a simplex.Basis for each row.
const basisRowBytes = 12

// nodeHeap orders nodes by ascending bound.
type nodeHeap []*node

func (h nodeHeap) Len() int { return len(h) }
func (h nodeHeap) Less(i, j int) bool {
	return h[i].bound < h[j].bound || h[i].bound == h[j].bound && h[i].objective < h[j].objective
}
func (h nodeHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *nodeHeap) Push(n any)   { *h = append(*h, n.(*node)) }
func (h *nodeHeap) Pop() any     { return popNode((*[]*node)(h)) }

func popNode(nodes *[]*node) *node {
	last := len(*nodes) - 1
	n := (*nodes)[last]
	(*nodes)[last], *nodes = nil, (*nodes)[:last]
	return n
}

// tree holds the open nodes of a best-bound search with plunging (Achterberg, 2007, chapter 6).
type tree struct {
	baseLevel  int
	path       []*node  // by depth: the nodes whose literals are on the solver's trail
	plunge     []*node  // the stack of the current depth-first search, by ascending bound
	queue      nodeHeap // all other open nodes
	jumpBudget budget   // for jumps: activating a node from queue and solving its LP

	queuedBasisCount int // the number of nodes in queue that have a basis
}

func newTree(baseLevel int) *tree {
	return &tree{baseLevel: baseLevel, plunge: []*node{{branch: cnf.NoLit}}}
}

// getLowerBound returns the minimum bound of the open nodes, or Infinity if there are none.
func (t *tree) getLowerBound() uint64 {
	bound := solvers.Infinity
	if len(t.plunge) > 0 {
		bound = t.plunge[0].bound
	}
	if len(t.queue) > 0 {
		bound = min(bound, t.queue[0].bound)
	}
	return bound
}

// addChildren pushes both children of parent. The child with the literal first is searched first. value is the value of
// that literal in parent's LP solution.
func (t *tree) addChildren(parent *node, first cnf.Lit, value float64, basis *simplex.Basis) {
	child := node{parent: parent, depth: parent.depth + 1, bound: parent.bound, objective: parent.objective, basis: basis}
	sibling := child
	child.branch, child.distance, sibling.branch, sibling.distance = first, 1-value, first.Not(), value
	t.plunge = append(t.plunge, &sibling, &child)
}

// shouldEndPlunge reports whether the bound of the plunge's next node exceeds the lower bound by more than
// ilp.plunge_max_gap of the gap, and the tick and memory budgets permit a jump to the node with the lowest bound.
func (s *search) shouldEndPlunge(t *tree) bool {
	const nodeBytes = 128
	lowerBound, upperBound := t.getLowerBound(), s.Incumbent.UpperBound()
	if len(t.plunge) == 0 || !s.Incumbent.HasModel() || lowerBound >= upperBound ||
		uint64(len(t.queue))*uint64(nodeBytes+len(s.lits)) > s.Clock.MemoryBudget()/16 {
		return false
	}
	excess := t.plunge[len(t.plunge)-1].bound - lowerBound
	return float64(excess) > params.ILPPlungeMaxGap.Get(s.Clock)*float64(upperBound-lowerBound) &&
		s.isWithinBudget(&t.jumpBudget, params.ILPJumpEffort)
}

// endPlunge moves the nodes of the plunge to the queue. They keep their bases while fewer than maxBasisCount queued
// nodes have one.
func (t *tree) endPlunge(maxBasisCount int) {
	for i, n := range t.plunge {
		if t.queuedBasisCount >= maxBasisCount {
			n.basis = nil
		} else if n.basis != nil {
			t.queuedBasisCount++
		}
		heap.Push(&t.queue, n)
		t.plunge[i] = nil
	}
	t.plunge = t.plunge[:0]
}

// takeNode removes and returns the next open node. isJump is true if it starts a new plunge.
func (t *tree) takeNode() (n *node, isJump bool) {
	if len(t.plunge) > 0 {
		return popNode(&t.plunge), false
	}
	n = heap.Pop(&t.queue).(*node)
	if n.basis != nil {
		t.queuedBasisCount--
	}
	return n, true
}

// activateNode makes n the last node of t.path, and assigns its literals. It returns false on a conflict.
func (s *search) activateNode(t *tree, n *node) bool {
	switch {
	case n == nil:
		t.path = t.path[:0]
		s.solver.Backtrack(t.baseLevel)
		return true
	case n.depth < len(t.path) && t.path[n.depth] == n:
		t.path = t.path[:n.depth+1]
		s.solver.Backtrack(n.level)
		return true
	case !s.activateNode(t, n.parent) || n.branch != cnf.NoLit && !s.assignLiteral(s.toSolverLit(n.branch)) ||
		!s.assignLiterals(n.fixings):
		return false
	}
	n.level, t.path = s.solver.Level(), append(t.path, n)
	return true
}

// searchTree processes the open nodes of t until none remains, a restart is due, or the clock reaches deadline.
func (s *search) searchTree(t *tree, deadline work.Ticks) {
	for s.hasOpenNode(t) && s.Clock.Ticks() < deadline {
		if s.isProved(t) { // the proof has no bound for an open node
			s.Incumbent.UpdateLocalLowerBound(t.getLowerBound())
		} else if t == s.tree {
			s.Incumbent.UpdateLowerBound(t.getLowerBound())
		}
		if s.Incumbent.UpperBound() < s.rootUpperBound {
			s.rootUpperBound = s.Incumbent.UpperBound()
			s.isRestartDue = s.shouldRestart()
		}
		if s.isRestartDue || s.Done() || !s.solver.FlushTicks() {
			return
		}
		if !s.processNextNode(t) && t == s.tree && s.shouldEndPlunge(t) {
			t.endPlunge(params.ILPQueueBasisBytes.Get(s.Clock) / (basisRowBytes * (len(s.rows) + 1)))
		}
	}
}

// hasOpenNode reports whether t has a node to process. A proof closes a node by its own LP, never by its parent's
// bound.
func (s *search) hasOpenNode(t *tree) bool {
	return t.getLowerBound() < s.Incumbent.UpperBound() || s.isProved(t) && len(t.plunge)+len(t.queue) > 0
}

// processNextNode solves the next open node of t, and reports whether it has children.
func (s *search) processNextNode(t *tree) bool {
	n, isJump := t.takeNode()
	start := s.Clock.Ticks()
	if n.bound >= s.Incumbent.UpperBound() && !s.isProved(t) || !s.activateNode(t, n) {
		s.closeNode(t, n, false)
		return false
	}
	s.Clock.AddCount("nodes", 1)
	s.restoreParentBasis(n)
	bound := s.solveLP(s.solver.Level() == 0)
	if isJump {
		s.Clock.AddCount("jumps", 1)
		s.chargeBudget(&t.jumpBudget, start, true)
	}
	isPruned := bound >= s.Incumbent.UpperBound()
	s.updatePseudocost(n, isPruned)
	if isPruned {
		s.closeNode(t, n, true)
		return false
	}
	n.bound, n.objective = max(n.bound, bound), s.lp.Objective()
	n.fixings = s.findReducedCostFixings(s.reducedCosts, s.exactBound)
	s.proveFixings(t, n)
	if !s.assignLiterals(n.fixings) {
		s.closeNode(t, n, false)
		return false
	}
	n.level = s.solver.Level()
	l, fractional := s.chooseBranch()
	if l == cnf.NoLit {
		s.submitModel()
		s.closeNode(t, n, false)
		return false
	}
	t.addChildren(n, l, evaluateLit(s.lp.X(), l), s.lp.SaveBasis())
	s.basisOwner = n
	s.dropAgedRows(params.ILPTreeRowMaxAge.Get(s.Clock))
	if !fractional {
		s.roundSolution()
	} else if t == s.tree {
		s.runHeuristics()
	}
	return true
}

// restoreParentBasis gives the LP the basis of n's parent, and releases n's copy of it.
func (s *search) restoreParentBasis(n *node) {
	isNeeded := n.basis != nil && s.basisOwner != n.parent && params.ILPRestoreBasis.Get(s.Clock) == 1
	if isNeeded && s.lp.RestoreBasis(n.basis) {
		s.Clock.AddCount("restored bases", 1)
	}
	n.basis = nil
}

// updatePseudocost records the gain of the LP objective from n's parent to n, up to the cutoff.
func (s *search) updatePseudocost(n *node, isPruned bool) {
	if n.branch == cnf.NoLit {
		return
	}
	objective := s.computeCutoff(s.Incumbent.UpperBound())
	if !isPruned || !s.Incumbent.HasModel() {
		objective = min(objective, s.lp.Objective())
	}
	s.pseudocosts[n.branch.Var()].recordGain(n.branch, objective-n.objective, n.distance)
}
