import WhistleSystem

extension XMLElement {
    /// The root of a score's file, without what was consumed.
    static func root(ofScore bytes: [UInt8], consume: XMLReader.Consumer = { _, _ in false }) throws -> XMLElement {
        do {
            return try XMLReader.root(of: Array(String(legacyText: bytes).utf8), consume: consume)
        } catch let fault as XMLReader.Fault {
            throw TuneFault(fault.reason, line: fault.line)
        }
    }

    /// The number in a child. Nil when there is no such child.
    func number(_ name: String, in range: ClosedRange<Double>) throws -> Double? {
        guard let child: XMLElement = self[name] else { return nil }
        guard let value: Double = Double(child.text), range.contains(value) else {
            let limits: String = "\(Int(range.lowerBound)) to \(Int(range.upperBound))"
            throw TuneFault("<\(name)> is '\(child.text.prefix(40))', not a number from \(limits).", line: child.line)
        }
        return value
    }
}
