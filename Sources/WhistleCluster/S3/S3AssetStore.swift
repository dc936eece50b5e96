import FoundationEssentials
import WhistleHTTP
import WhistleStorage
import WhistleSystem

/// Assets as objects, at `ab/abcdef…` under a prefix, as they are in a folder.
package struct S3AssetStore: AssetStore {
    private let bucket: S3Bucket
    private let pageSize: Int

    package var name: String { bucket.settings.name }
    package var isLocal: Bool { false }

    package init(_ url: String, variables: [String: String], pageSize: Int = 1000, patienceSeconds: Double = 10) throws
    {
        bucket = try S3Bucket(S3Settings(url, variables: variables), patienceSeconds: patienceSeconds)
        self.pageSize = pageSize
    }

    package func store(_ assets: [StagedAsset]) throws {
        for result in assets.parallelMap({ asset in
            Result { try put(File(asset.path), hash: asset.id.rawValue, at: asset.id.place) }
        }) { try result.get() }
    }

    package func open(_ id: AssetID) throws -> File? {
        let file: File = try File.temporary(name: "\(name)/\(id.place)")
        return try read(id, into: file) ? file : nil
    }

    package func read(_ id: AssetID, into file: File) throws -> Bool {
        var call: HTTPCall = bucket.call("GET", key: id.place)
        call.sink = { try file.write($1) }
        return try bucket.send(call, beforeEach: file.empty) != nil
    }

    package func size(of id: AssetID) throws -> Int? {
        try bucket.send(bucket.call("HEAD", key: id.place)).map {
            $0.headers["content-length"].flatMap { Int($0) } ?? 0
        }
    }

    package func remove(_ id: AssetID, unless isTooLate: () throws -> Void) throws {
        try bucket.remove(key: id.place, beforeEach: isTooLate)
    }

    package func all() throws -> [AssetID] {
        let prefix: String = bucket.settings.prefix
        var query: [String: String] = ["list-type": "2", "prefix": prefix, "max-keys": String(pageSize)]
        var ids: [AssetID] = []
        while true {
            let page: XMLElement? = try bucket.send(bucket.call("GET", query: query))?.xml
            let next: String? = page?["NextContinuationToken"]?.text.nonEmpty
            // Half a list would make sound recordings look lost.
            guard let page, let isCut: String = page["IsTruncated"]?.text,
                isCut == "false" || (next != nil && next != query["continuation-token"])
            else {
                throw Problem(
                    .system, "The object store did not list \(name).",
                    hint: "Check AWS_ENDPOINT_URL, and that the bucket exists.")
            }
            let keys: [String] = page.all("Contents").compactMap { $0["Key"]?.exactText }
            ids += keys.compactMap { key in
                AssetID(rawValue: String(key.suffix(64))).flatMap { key == prefix + $0.place ? $0 : nil }
            }
            if isCut == "false" { return ids }
            query["continuation-token"] = next
        }
    }

    package func label() throws -> String? {
        try bucket.send(bucket.call("GET", key: AssetID.labelPlace))?.text.trimmed
    }

    package func setLabel(_ label: String) throws {
        let file: File = try File.inMemory(name: "a label")
        try file.write(Array((label + "\n").utf8))
        try put(file, hash: Digest.of(file), at: AssetID.labelPlace)
    }

    /// With an MD5 too, since some stores do not check the SHA-256 that is signed.
    private func put(_ file: File, hash: String, at key: String) throws {
        var call: HTTPCall = bucket.call("PUT", key: key)
        call.body = [.file(file, size: try file.status().size)]
        call.headers["Content-MD5"] = Data([UInt8](hex: try Digest.of(file, kind: .md5)) ?? []).base64EncodedString()
        call.headers["Content-Type"] = "application/octet-stream"
        call.headers[S3Signer.bodyHashHeader] = hash
        _ = try bucket.send(call)
    }
}
