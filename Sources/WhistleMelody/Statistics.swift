extension Collection<Float> {
    /// The value with this share of the others below it; nil when there are none.
    /// It selects and does not sort, since every melody that a search reads needs one.
    func quantile(_ share: Float) -> Float? {
        var values: [Float] = Array(self)
        var rank = Int(share * Float(count - 1) + 0.5)
        while let pivot: Float = values.dropFirst(values.count / 2).first {
            let below: Int = values.count { $0 < pivot }
            let notAbove: Int = values.count - values.count { $0 > pivot }
            if (below..<notAbove).contains(rank) { return pivot }
            values = rank < below ? values.filter { $0 < pivot } : values.filter { $0 > pivot }
            if rank >= notAbove { rank -= notAbove }
        }
        return nil
    }

    var mean: Float? { isEmpty ? nil : reduce(0, +) / Float(count) }
}

/// The straight line that best fits some points.
struct Regression {
    let slope: Float
    let intercept: Float
    let correlation: Float

    init(_ points: [(x: Float, y: Float)]) {
        let meanX: Float = points.map(\.x).mean ?? 0
        let meanY: Float = points.map(\.y).mean ?? 0
        var xx: Float = 1e-3
        var yy: Float = 1e-3
        var xy: Float = 0
        for (x, y) in points {
            xx += (x - meanX) * (x - meanX)
            yy += (y - meanY) * (y - meanY)
            xy += (x - meanX) * (y - meanY)
        }
        slope = xy / xx
        intercept = meanY - slope * meanX
        correlation = xy / (xx * yy).squareRoot()
    }
}
