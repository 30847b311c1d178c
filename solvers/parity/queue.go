package parity

type queuedNode struct {
	distance uint64
	node     int32
}

// nodeQueue is a binary min-heap by distance.
type nodeQueue []queuedNode

func (q *nodeQueue) pushNode(n queuedNode) {
	heap := append(*q, n)
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].distance > n.distance; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *q = n, heap
}

func (q *nodeQueue) popMin() queuedNode {
	heap, size := *q, len(*q)-1
	first, last, i := heap[0], heap[size], 0
	for child := 1; child < size; i, child = child, 2*child+1 {
		if heap[child+1].distance < heap[child].distance && child+1 < size {
			child++
		}
		if heap[child].distance >= last.distance {
			break
		}
		heap[i] = heap[child]
	}
	heap[i], *q = last, heap[:size]
	return first
}
