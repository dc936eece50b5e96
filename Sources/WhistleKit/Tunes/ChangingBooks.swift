/// Adds tunes to a book, which is made if it is new. A tune whose title and notes the book already has is not added again.
public struct AddTunes: Request {
    public struct Added: Codable, Hashable, Sendable {
        public let tune: Tune
        public let isNew: Bool
    }

    public typealias Response = [Added]
    public var tunes: [NewTune]
    public var book: String

    public init(_ tunes: [NewTune], to book: String) {
        self.tunes = tunes
        self.book = book
    }
}

extension AddTunes: WriteOperation {
    func run(in context: Context) throws -> [Added] {
        let name: String = try context.limits.requiredTitle(book, called: "book's name")
        try context.access.requireAdministrator(to: "change tunebooks")
        try StarterBook.refuseChanges(to: name)
        if tunes.isEmpty { return [] }
        let book: Int = try context.tunes.findOrAddBook(name)
        return try tunes.map { tune in
            let checked: NewTune = try NewTune(
                title: context.limits.requiredTitle(tune.title, called: "tune's title"),
                composer: context.limits.title(tune.composer, called: "composer"),
                source: context.limits.text(tune.source, called: "source") ?? "", notes: [])
            let melody: Melody
            do {
                melody = try Melody(checking: Melody(validating: tune.notes).notes)
            } catch let fault as TuneFault {
                throw Problem(.invalidInput, "'\(checked.title)': \(fault.reason)", hint: "Leave it out.")
            }
            let (stored, isNew): (Tune, Bool) = try context.tunes.add(checked, melody, to: book)
            return Added(tune: stored, isNew: isNew)
        }
    }
}

/// Removes tunes, all of them or none, and returns how many. Suggestions that came from them stay.
public struct RemoveTunes: Request {
    public typealias Response = Int
    public let ids: [Tune.ID]

    public init(_ ids: [Tune.ID]) { self.ids = ids }
}

extension RemoveTunes: WriteOperation {
    func run(in context: Context) throws -> Int {
        try context.access.requireAdministrator(to: "change tunebooks")
        for id in ids {
            try StarterBook.refuseChanges(to: context.tunes.tune(where: "t.id = \(id)", called: id.rawValue).0.book)
        }
        return try ids.reduce(0) { $0 + (try context.tunes.remove(where: "id = \($1)")) }
    }
}

/// Removes a book, and returns how many tunes went with it.
public struct RemoveTunebook: Request {
    public typealias Response = Int
    public let name: String

    public init(_ name: String) { self.name = name }
}

extension RemoveTunebook: WriteOperation {
    func run(in context: Context) throws -> Int {
        try context.access.requireAdministrator(to: "change tunebooks")
        try StarterBook.refuseChanges(to: name)
        return try context.tunes.remove(where: "book = \(context.tunes.book(named: name))")
    }
}
