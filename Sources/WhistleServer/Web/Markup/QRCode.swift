import CQRCode
import WhistleKit

/// A link for a phone's camera.
package struct QRCode {
    /// True where it is dark, with the light margin that readers need.
    package let rows: [[Bool]]

    package init(_ text: String) throws {
        guard let code: UnsafeMutablePointer<QRcode> = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M) else {
            throw Problem(.invalidInput, "The link is too long for a QR code.", hint: "Shorten the setting server.url.")
        }
        defer { QRcode_free(code) }
        let inside: Range<Int> = 0..<Int(code.pointee.width)
        let margin: Int = 4
        let whole: Range<Int> = -margin..<inside.count + margin
        rows = whole.map { row in
            whole.map {
                inside.contains(row) && inside.contains($0) && code.pointee.data[row * inside.count + $0] & 1 == 1
            }
        }
    }

    var html: HTML {
        let squares: String = rows.enumerated().flatMap { top, row in
            row.indices.filter { row[$0] }.map { "M\($0) \(top)h1v1h-1z" }
        }.joined()
        return """
            <svg class="qr" viewBox="0 0 \(rows.count) \(rows.count)" role="img" aria-label="The link as a QR code" \
            shape-rendering="crispEdges">\
            <rect width="100%" height="100%" fill="#fff"/><path d="\(squares)"/></svg>
            """
    }
}
