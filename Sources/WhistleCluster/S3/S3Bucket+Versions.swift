import WhistleHTTP
import WhistleSystem

extension S3Bucket {
    /// Frees an object's bytes. A versioned bucket answers a plain delete by hiding them behind a marker.
    func remove(key: String, beforeEach: () throws -> Void) throws {
        let reply: HTTPReply? = try send(call("DELETE", key: key), beforeEach: beforeEach)
        guard reply?.headers["x-amz-delete-marker"] == "true", !settings.keepsVersions else { return }
        do {
            try removeVersions(of: key, beforeEach: beforeEach)
        } catch let refusal as Problem where refusal.code == .system {
            throw Problem(
                .system,
                "The bucket keeps versions, so a deleted recording's bytes are still in it. \(refusal.message)",
                advice: """
                    Allow s3:ListBucketVersions and s3:DeleteObjectVersion, then run \(command: "whistle gc"). \
                    To leave old versions to the bucket's own rules, set WHISTLE_S3_VERSIONS=keep.
                    """)
        }
    }

    private func removeVersions(of key: String, beforeEach: () throws -> Void) throws {
        let wholeKey: String = settings.prefix + key
        var removed: Set<String> = []
        while true {
            let page: XMLElement? = try send(call("GET", query: ["versions": "", "prefix": wholeKey]))?.xml
            // Markers go last, so that a failure leaves the object hidden.
            let entries: [XMLElement] = ["Version", "DeleteMarker"].flatMap { page?.all($0) ?? [] }
            let versions: [String] = entries.filter { $0["Key"]?.exactText == wholeKey }.compactMap {
                $0["VersionId"]?.text
            }
            let isLast: Bool = page?["IsTruncated"]?.text == "false"
            guard page?.name == "ListVersionsResult", isLast || !removed.isSuperset(of: versions) else {
                throw Problem(.system, "The object store did not list them.", hint: "Check AWS_ENDPOINT_URL.")
            }
            for version in versions where removed.insert(version).inserted {
                _ = try send(call("DELETE", key: key, query: ["versionId": version]), beforeEach: beforeEach)
            }
            if isLast { return }
        }
    }
}
