import CExpat

/// Parses XML with expat, which opens no file or address unless it is given a handler to do so.
package final class XMLReader {
    /// Why a document cannot be read.
    package struct Fault: Error {
        package let reason: String
        package var line: Int?
    }

    /// Offered each finished child of a child of the root. Returning true takes it out of the tree.
    package typealias Consumer = (_ element: XMLElement, _ parent: XMLElement) throws -> Bool

    private static let mostDepth: Int = 64
    private static let mostHeld: Int = 200_000
    private static let mostTagBytes: Int = 1_000_000

    private let parser: XML_Parser
    private let consume: Consumer
    /// The elements still open, each with the count of those held before it.
    private var open: [(element: XMLElement, heldBefore: Int)] = []
    /// The elements and attributes in memory.
    private var held: Int = 0
    private var root: XMLElement?
    private var failure: (any Error)?

    /// The root, without what was consumed.
    package static func root(of utf8: [UInt8], consume: Consumer = { _, _ in false }) throws -> XMLElement {
        try withoutActuallyEscaping(consume) { try XMLReader(consume: $0).parse(utf8) }
    }

    private init(consume: @escaping Consumer) throws {
        // Naming the encoding overrides the document's own declaration, which is no longer true once it is decoded.
        guard let parser: XML_Parser = XML_ParserCreate("UTF-8") else { throw Fault(reason: "Memory ran out.") }
        self.parser = parser
        self.consume = consume
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        XML_SetStartElementHandler(parser) { reader, name, attributes in
            XMLReader.handle(reader) { try $0.start(name, attributes: attributes) }
        }
        XML_SetEndElementHandler(parser) { reader, _ in XMLReader.handle(reader) { try $0.end() } }
        XML_SetCharacterDataHandler(parser) { reader, text, count in
            XMLReader.handle(reader) { $0.add(UnsafeRawBufferPointer(start: text, count: Int(count))) }
        }
        // Entities and default attributes both let a small file expand, and nothing that is read here needs either.
        XML_SetStartDoctypeDeclHandler(parser) { reader, _, _, _, hasDefinitions in
            guard hasDefinitions != 0 else { return }
            XMLReader.handle(reader) { throw $0.fault("Its DOCTYPE has definitions of its own, such as entities.") }
        }
    }

    deinit { XML_ParserFree(parser) }

    private var line: Int { Int(clamping: XML_GetCurrentLineNumber(parser)) }

    private func fault(_ reason: String) -> Fault { Fault(reason: reason, line: line) }

    /// An error cannot be thrown through C, so it waits in `failure`.
    private static func handle(_ pointer: UnsafeMutableRawPointer?, _ work: (XMLReader) throws -> Void) {
        guard let pointer else { return }
        let reader: XMLReader = Unmanaged<XMLReader>.fromOpaque(pointer).takeUnretainedValue()
        guard reader.failure == nil else { return }
        do { try work(reader) } catch {
            reader.failure = error
            XML_StopParser(reader.parser, 0)
        }
    }

    private func parse(_ utf8: [UInt8]) throws -> XMLElement {
        // expat gathers all of a tag's attributes before they can be counted here.
        var tagBytes: Int = 0
        for byte in utf8 {
            tagBytes = byte == UInt8(ascii: "<") ? 0 : tagBytes + 1
            guard tagBytes <= XMLReader.mostTagBytes else {
                throw Fault(reason: "It has a tag or text of more than \(ByteCount.text(XMLReader.mostTagBytes)).")
            }
        }
        let status: XML_Status = utf8.withUnsafeBytes {
            XML_Parse(parser, $0.bindMemory(to: CChar.self).baseAddress, Int32(clamping: $0.count), 1)
        }
        if let failure { throw failure }
        guard status == XML_STATUS_OK, let root else {
            let cause: String = XML_ErrorString(XML_GetErrorCode(parser)).map { String(cString: $0) } ?? "no cause"
            throw fault("Its XML is broken: \(cause).")
        }
        return root
    }

    private func start(_ name: UnsafePointer<CChar>?, attributes: UnsafeMutablePointer<UnsafePointer<CChar>?>?) throws {
        guard let name, var pair = attributes else { return }
        var values: [String: String] = [:]
        while let key = pair[0], let value = pair[1] {
            values[String(cString: key)] = String(cString: value)
            pair += 2
        }
        open.append((XMLElement(name: String(cString: name), attributes: values, line: line), held))
        held += 1 + values.count
        guard open.count <= XMLReader.mostDepth else {
            throw fault("Its elements are nested more than \(XMLReader.mostDepth) deep.")
        }
        guard held <= XMLReader.mostHeld else {
            throw fault("One piece of it has more than \(XMLReader.mostHeld) elements and attributes.")
        }
    }

    private func add(_ text: UnsafeRawBufferPointer) {
        // What follows a child is only indentation.
        guard let last: Int = open.indices.last, open[last].element.children.isEmpty else { return }
        open[last].element.content += text
    }

    private func end() throws {
        guard let (element, heldBefore) = open.popLast() else { return }
        if open.isEmpty {
            root = element
        } else if open.count == 2, try consume(element, open[1].element) {
            held = heldBefore
        } else {
            open[open.count - 1].element.children.append(element)
        }
    }
}
