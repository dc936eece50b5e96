import WhistleSystem

/// An element of an XML document, with all that is inside it.
struct XMLElement {
    let name: String
    let attributes: [String: String]
    let line: Int
    var children: [XMLElement] = []
    var content: [UInt8] = []

    var text: String { String(decoding: content, as: UTF8.self).trimmed }

    /// The first child of that name.
    subscript(name: String) -> XMLElement? { children.first { $0.name == name } }

    func all(_ name: String) -> [XMLElement] { children.filter { $0.name == name } }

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
