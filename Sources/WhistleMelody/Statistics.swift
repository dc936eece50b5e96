extension Collection<Float> {
    /// The value with this share of the others below it; nil when there are none.
    func quantile(_ share: Float) -> Float? { isEmpty ? nil : sorted()[Int(share * Float(count - 1) + 0.5)] }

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
