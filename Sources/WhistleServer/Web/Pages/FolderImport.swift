import WhistleHTTP
import WhistleKit

/// Importing a folder from the page. Its script asks here which files to send, and sends them through the API.
enum FolderImport {
    private struct Verdict: Encodable {
        /// Why it is not to be sent; nil if it is.
        var reason: String?
        var isLeftover: Bool = false
        var outOfReach: Bool = false
    }

    static let endpoints: [Endpoint] = [
        Endpoint("POST", "/mine/import") { requestContext in
            try requestContext.readingBody { bytes in
                try requestContext.answer(.read) {
                    _ = try requestContext.perform(WhoAmI())
                    return try HTTPResponse(json: Parameters(urlEncoded: bytes).pairs.map { verdict(on: $0.value) })
                }
            }
        }
    ]

    static func panel(_ context: PageContext) -> HTML {
        """
        <details class="panel js-only" data-import data-largest="\(context.limits.maximumBytes)">
        <summary>Import a folder</summary>
        <label class="picker">
        <u>Choose a folder</u><span class="roomy">, or drop one on this page</span><input type="file" webkitdirectory multiple>
        </label>
        <label class="hint check"><input type="checkbox" data-everything> Also bins, old versions, and what I have deleted here</label>
        <p class="hint">Each recording is private.
        It will be kept on the machine that runs \(words: context.policy.name), whose host can reach it.
        Other files are not sent. If it is interrupted, do it again: nothing is added twice.</p>
        \(HTML.progress("Importing"))<p role="status"></p>\(HTML.alert())
        <ul class="outcomes" tabindex="0" aria-label="What became of each file" hidden></ul></details>
        """
    }

    /// By its name alone, since a photo or a document should not have to be sent to be turned away.
    private static func verdict(on path: String) -> Verdict {
        let file = LocalPath(path)
        let parts: [String] = path.split(separator: "/").map(String.init)
        if file.name.hasPrefix("._") { return Verdict(reason: "It is a macOS sidecar file.") }
        let reasons: [String] = parts.indices.dropFirst().compactMap {
            Leftovers.reason(forSkipping: parts[$0], in: parts[$0 - 1], isFolder: $0 < parts.count - 1)
        }
        if let reason: String = reasons.first {
            return Verdict(reason: reason, isLeftover: true)
        }
        if let advice: String = OutOfReach.advice(for: file) { return Verdict(reason: advice, outOfReach: true) }
        if file.name == "whistles.json" {
            return Verdict(
                reason: "It holds an export's titles and answers, which only the command line brings back.",
                outOfReach: true)
        }
        return Verdict(
            reason: FileSignature.unknown.claimsMedia(fileExtension: file.fileExtension)
                ? nil : "It is not named as a recording.")
    }
}
