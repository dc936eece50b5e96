import WhistleStorage
import WhistleSystem

extension Stores {
    /// Those that `WHISTLE_DATABASE` and `WHISTLE_ASSETS` name. Each works without the other.
    package init(variables: [String: String]) throws {
        self.init()
        if let url: String = variables["WHISTLE_DATABASE"]?.trimmed.nonEmpty {
            guard url.hasPrefix("postgresql://") || url.hasPrefix("postgres://") else {
                throw Problem(
                    .invalidInput, "WHISTLE_DATABASE is not PostgreSQL's address.",
                    hint: "Write it as postgresql://USER:PASSWORD@HOST/NAME.")
            }
            database = { try PostgresDatabase(url, migrations: $0, upgradeCopy: $1) }
        }
        assets = try variables["WHISTLE_ASSETS"]?.trimmed.nonEmpty.map { try S3AssetStore($0, variables: variables) }
    }
}
