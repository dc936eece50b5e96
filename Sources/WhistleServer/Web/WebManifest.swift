import WhistleHTTP
import WhistleKit

/// What lets the site be installed to a home screen, and take files from other apps there.
enum WebManifest {
    /// The service worker takes what is shared. Only if it is not running yet does the file come here, unread.
    private static let sharePath: String = "/shared-file/new"

    static let endpoints: [Endpoint] = [
        Endpoint("GET", "/manifest.webmanifest") {
            .reply(try manifest(of: $0.policy, under: $0.server.options.basePath))
        },
        Endpoint("POST", sharePath) { _ in .reply(HTTPResponse(303, headers: [("Location", "/?shared")])) },
    ]

    private static func manifest(of policy: SitePolicy, under base: String) throws -> HTTPResponse {
        let icons: [JSONValue] = [192, 512].map {
            [
                "src": .text(base + StaticFiles.path("icon-\($0).png")), "sizes": .text("\($0)x\($0)"),
                "type": "image/png",
            ]
        }
        let types: [JSONValue] = PageContext.recordingTypes.split(separator: ",").map { .text(String($0)) }
        let files: JSONValue = .list([["name": "file", "accept": .list(types)]])
        let home: JSONValue = .text(base + "/")
        // Browsers fetch it with no login.
        let description: String? = policy.access == .everyone ? policy.description : nil
        let manifest: JSONValue = [
            "id": home, "start_url": home, "scope": home, "display": "standalone", "name": .text(policy.name),
            "description": .text(description ?? "The place to take a tune that is stuck in your head"),
            "background_color": "#faf6ee", "theme_color": "#faf6ee", "icons": .list(icons),
            "share_target": [
                "action": .text(base + sharePath), "method": "POST", "enctype": "multipart/form-data",
                "params": ["files": files],
            ],
        ]
        return HTTPResponse(
            200, headers: [("Content-Type", "application/manifest+json"), ("Cache-Control", "no-cache")],
            body: .bytes(try JSON.bytes(manifest)))
    }
}
