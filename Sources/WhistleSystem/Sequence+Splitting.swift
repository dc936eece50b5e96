extension Array {
    /// In order, with at most `count` items and, unless one is heavier alone, `limit` of weight in each.
    package func split(intoRunsOf count: Int = .max, weighing limit: Int = 0, by weight: (Element) -> Int = { _ in 0 })
        -> [[Element]]
    {
        var runs: [[Element]] = []
        var used: Int = 0
        for item in self {
            let size: Int = weight(item)
            if runs.last.map({ $0.count == count || size > limit - used }) ?? true {
                runs.append([])
                used = 0
            }
            runs[runs.count - 1].append(item)
            used += size
        }
        return runs
    }
}

extension Sequence where Element: Hashable {
    /// In order, without repeats.
    package var distinct: [Element] {
        var seen: Set<Element> = []
        return filter { seen.insert($0).inserted }
    }
}
