import WhistleSystem

extension XMLElement {
    /// The root of a score's file, without what was consumed.
    static func root(ofScore text: String, consume: XMLReader.Consumer = { _, _ in false }) throws -> XMLElement {
        do {
            return try XMLReader.root(of: Array(text.utf8), consume: consume)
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

extension DecodedText {
    /// Obeys the XML declaration, whose first two characters also show UTF-16.
    init(xml bytes: [UInt8], chosen: TextEncoding? = nil) {
        let head: Substring = String(decoding: bytes.prefix(200), as: UTF8.self).prefix { $0 != ">" }
        let pieces: [Substring] = head.split { $0.isWhitespace || "=\"'".contains($0) }
        let name: Substring? = pieces.first == "<?xml" ? pieces.drop { $0 != "encoding" }.dropFirst().first : nil
        let wide: TextEncoding? =
            bytes.has("<\0?\0", at: 0) ? .utf16LittleEndian : bytes.has("\0<\0?", at: 0) ? .utf16BigEndian : nil
        self.init(bytes, declared: wide ?? name.flatMap { TextEncoding(declaredAs: $0) }, chosen: chosen)
    }
}
