import WhistleCluster
import WhistleKit

/// The PostgreSQL and SeaweedFS that `scripts/test --cluster` starts.
package enum TestCluster {
    package static let isRunning = environmentVariable("WHISTLE_TEST_POSTGRES") != nil

    /// The variables for a schema and a prefix that nothing else uses. With no cluster, there are none.
    package static func newStores() async throws -> [String: String] {
        guard let server = environmentVariable("WHISTLE_TEST_POSTGRES") else { return [:] }
        let name = "test_" + [UInt8].random(count: 6).hex
        let psql =
            try LocalPath("/usr/lib/postgresql").entries().map { "/usr/lib/postgresql/\($0)/bin/psql" }.last ?? "psql"
        _ = try await offload { _ in try runTool(psql, ["-Xq", server, "-c", "CREATE SCHEMA \(name)"]) }
        return wholeEnvironment().filter { $0.key.hasPrefix("AWS_") }.merging([
            "WHISTLE_DATABASE": "\(server)?options=-csearch_path%3D\(name)", "WHISTLE_ASSETS": "s3://whistle/\(name)",
        ]) { $1 }
    }

    /// With curl, as someone other than Whistle would.
    package static func overwrite(_ object: String, with file: LocalPath) throws {
        let script = """
            curl -sS --fail --noproxy '*' --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" \
            -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' -T "$1" "$AWS_ENDPOINT_URL/$0"
            """
        try runTool("sh", ["-c", script, String(object.dropFirst("s3://".count)), file.description])
    }
}
