import FoundationEssentials
import WhistleHTTP
import WhistleKit

/// The styles, scripts and icons. A build plugin compiles the folders beside this file into `embeddedFiles`.
enum StaticFiles {
    /// The version is in the path, so browsers may keep a file for good.
    static func path(_ name: String) -> String { "/static/\(embeddedFilesVersion)/\(name)" }

    static func styleSheet(_ name: String) -> HTML { "<link rel=\"stylesheet\" href=\"\(path(name))\">" }

    static func script(_ name: String) -> HTML { "<script type=\"module\" src=\"\(path(name))\"></script>" }

    /// A service worker is known by its address, so those have no version.
    static let endpoints: [Endpoint] = [
        .fixed("/static/{version}/{name}") {
            try response($0.parameters["name"] ?? "", isFinal: $0.parameters["version"] == embeddedFilesVersion)
        },
        .fixed("/worker.js") { _ in try response("worker.js", isFinal: false) },
        .fixed("/shared-file/worker.js") { _ in try response("share-worker.js", isFinal: false) },
    ]

    private static func response(_ name: String, isFinal: Bool) throws -> HTTPResponse {
        guard let file: (type: String, bytes: [UInt8]) = files[name] else {
            throw Problem(.notFound, "There is no such file.", hint: "Load the page again.")
        }
        let caching: String = isFinal ? "max-age=31536000, immutable" : "no-cache"
        return HTTPResponse(
            200, headers: [("Content-Type", file.type), ("Cache-Control", caching)], body: .bytes(file.bytes))
    }

    private static let types: [String: String] = [
        "css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8", "svg": "image/svg+xml",
        "png": "image/png",
    ]

    private static let files: [String: (type: String, bytes: [UInt8])] = embeddedFiles.reduce(into: [:]) {
        files, file in
        let ending: String = LocalPath(file.name).fileExtension
        let bytes: [UInt8] = file.text.withUTF8Buffer(Array.init)
        let picture: Data? = ending == "png" ? Data(base64Encoded: Data(bytes)) : nil
        files[file.name] = (types[ending] ?? "application/octet-stream", picture.map(Array.init) ?? bytes)
    }
}
