package treewidth

// searchBreadthFirst runs a BFS with list[start:] as the initial queue. It appends each visited vertex to list and sets
// its distance. Vertices with a non-zero distance count as already visited.
func (g *Graph) searchBreadthFirst(list []Vertex, start int, distance []int32) []Vertex {
	for i := start; i < len(list); i++ {
		for _, u := range g.Neighbors(list[i]) {
			if distance[u] == 0 {
				distance[u], list = distance[list[i]]+1, append(list, u)
			}
		}
	}
	return list
}

// Components returns the vertices of each connected component.
func (g *Graph) Components() (components [][]Vertex) {
	distance, list := make([]int32, g.NumVertices()), make([]Vertex, 0, g.NumVertices())
	for v := range g.Vertices() {
		if start := len(list); distance[v] == 0 {
			distance[v] = 1
			list = g.searchBreadthFirst(append(list, v), start, distance)
			components = append(components, list[start:len(list):len(list)])
		}
	}
	return components
}

// PeripheralBFSOrder returns all vertices, each component in BFS order from a pseudo-peripheral vertex.
func (g *Graph) PeripheralBFSOrder() []Vertex {
	distance, list := make([]int32, g.NumVertices()), make([]Vertex, 0, g.NumVertices())
	for _, component := range g.Components() {
		peripheral := component[len(component)-1]
		distance[peripheral] = 1
		list = g.searchBreadthFirst(append(list, peripheral), len(list), distance)
	}
	return list
}

// Distances returns 1 plus the distance of each vertex from the non-empty set from, or 0 if the vertex is unreachable.
// It also returns a vertex of maximum distance.
func (g *Graph) Distances(from ...Vertex) (distance []int32, farthest Vertex) {
	distance = make([]int32, g.NumVertices())
	for _, v := range from {
		distance[v] = 1
	}
	list := g.searchBreadthFirst(append(make([]Vertex, 0, len(distance)), from...), 0, distance)
	return distance, list[len(list)-1]
}
