/// Gets a whistle that the caller may open.
public struct GetWhistle: Request {
    public typealias Response = Whistle
    public let id: Whistle.ID

    public init(_ id: Whistle.ID) { self.id = id }
}

extension GetWhistle: ReadOperation {
    func run(in context: Context) throws -> Whistle { try context.whistles.requireVisible(id).record }
}

/// Gets the shape of a whistle's loudness.
public struct GetWaveform: Request {
    public typealias Response = Waveform
    public let whistle: Whistle.ID

    public init(of whistle: Whistle.ID) { self.whistle = whistle }
}

extension GetWaveform: ReadOperation {
    func run(in context: Context) throws -> Waveform {
        try Waveform(of: context.whistles.audible(whistle).asset, in: context)
    }
}

extension Waveform {
    init(of asset: AssetID, in context: Context) throws {
        self.init(levels: try context.transaction.value("SELECT waveform FROM asset WHERE hash = \(asset)") ?? [])
    }
}

/// Completes the start of an ID, among the whistles that the caller could list.
public struct ResolveWhistleID: Request {
    public typealias Response = Whistle.ID
    public let prefix: String

    public init(_ prefix: String) { self.prefix = prefix }
}

extension ResolveWhistleID: ReadOperation {
    func run(in context: Context) throws -> Whistle.ID {
        func resolve(_ column: SQL, in tables: SQL) throws -> Whistle.ID? {
            try .resolve(
                prefix, column: column, in: "FROM \(tables) WHERE \(context.access.mayList)",
                transaction: context.transaction)
        }
        let id: Whistle.ID? =
            try resolve("w.id", in: "whistle w")
            ?? resolve("f.id", in: "former_id f JOIN whistle w ON w.seq = f.whistle")
        guard let id else { throw Problem.noWhistle(prefix) }
        return id
    }
}
