def lookalikes(graph, sets): return []
