package features

import "github.com/satchel/satchel/treewidth"

// ComputeForDecomposition returns the nine features of Xia and Szeider (AAAI 2024) for a valid decomposition d of g,
// rooted at its last bag.
func ComputeForDecomposition(g *treewidth.Graph, d *treewidth.Decomposition) (v Vector) {
	smallest, sum, leaves, depth := d.Width()+1, 0, 0, 0
	tree, _ := treewidth.NewGraph(len(d.Bags), d.Edges) // the edges are in range
	for i, bag := range d.Bags {
		smallest, sum = min(smallest, len(bag)), sum+len(bag)
		if degree := len(tree.Neighbors(int32(i))); degree == 0 || degree == 1 && i < len(d.Bags)-1 {
			leaves++
		}
	}
	if len(d.Bags) > 0 {
		distance, farthest := tree.Distances(int32(len(d.Bags) - 1))
		depth = int(distance[farthest]) - 1
	}
	v.add("bags", float64(len(d.Bags)))
	v.add("largest_bag", float64(d.Width()+1))
	v.add("vertices", float64(g.NumVertices()))
	v.add("bag_size_sum", float64(sum))
	v.add("smallest_bag", float64(smallest))
	v.add("out_degree_sum", float64(len(d.Edges)))
	v.add("leaves", float64(leaves))
	v.add("depth", float64(depth))
	v.add("edges", float64(g.NumEdges()))
	return v
}

// ListDecompositionNames returns the names of a decomposition's features.
func ListDecompositionNames() []string {
	g, _ := treewidth.NewGraph(0, nil) // an empty graph is valid
	return ComputeForDecomposition(g, new(treewidth.Decomposition)).Names
}
