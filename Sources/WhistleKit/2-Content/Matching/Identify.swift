/// Names a song from a hum, an excerpt of its record or some of its words. It ranks the tunes, and the recordings that
/// the caller could list, by all the evidence that it is given.
public struct Identify: Request {
    /// The matches for a search.
    public struct Response: Codable, Hashable, Sendable {
        /// False when there was too little melody to search for. An excerpt or words may still have matches.
        public let heardMelody: Bool
        /// Best first.
        public let matches: [Match]
    }

    /// The whistle to name; nil when `notes`, `peaks` or only `words` are given.
    public let whistle: Whistle.ID?
    public package(set) var notes: [Note]?
    /// Those of the clip that the notes were heard in.
    public package(set) var peaks: Peaks?
    /// Some of the song's words. For a whistle they replace its field "words".
    public var words: String?
    /// Search only this book's tunes.
    public var book: String?
    /// Search only recordings.
    public var clipsOnly: Bool?
    /// Of the recordings, search only the caller's.
    public var ownOnly: Bool?
    /// The most matches; 10 when nil.
    public var limit: Int?

    public init(_ whistle: Whistle.ID, book: String? = nil, clipsOnly: Bool? = nil, limit: Int? = nil) {
        self.whistle = whistle
        notes = nil
        self.book = book
        self.clipsOnly = clipsOnly
        self.limit = limit
    }

    public init(notes: [Note], book: String? = nil, clipsOnly: Bool? = nil, limit: Int? = nil) {
        whistle = nil
        self.notes = notes
        self.book = book
        self.clipsOnly = clipsOnly
        self.limit = limit
    }

    public init(words: String, book: String? = nil, limit: Int? = nil) {
        whistle = nil
        self.words = words
        self.book = book
        self.limit = limit
    }
}

extension Identify {
    /// Listens to a file, or its `part`, for a melody and for peaks. Only those are sent to a server, and never the sound.
    public init(listeningTo recording: RecordingFile, book: String? = nil, clipsOnly: Bool? = nil, limit: Int? = nil)
        async throws
    {
        try await self.init(listeningTo: File.recording(at: recording.path), part: recording.part)
        self.book = book
        self.clipsOnly = clipsOnly
        self.limit = limit
    }

    package init(listeningTo file: File, part: Range<Double>?) async throws {
        let clip: HeardClip = try await offload { try HeardClip(file, part: part, $0) }
        self.init(notes: clip.notes)
        peaks = clip.peaks
    }
}

extension Identify: ReadOperation {
    func prepare(in library: Library, _ cancellation: Cancellation) throws {
        let searchesRecordings: Bool = book == nil && (whistle != nil || notes != nil || peaks != nil)
        if searchesRecordings || whistle != nil { try library.retrackStaleRecordings(cancellation) }
        if let whistle {
            try library.findPeaks(of: library.read { try $0.whistles.requireVisible(whistle).asset }, cancellation)
        }
        try library.prepareToSearch(tunes: clipsOnly != true, recordings: searchesRecordings, cancellation)
    }

    func run(in context: Context) throws -> Response {
        try context.access.requireAdmitted()
        let most: Int = try context.limits.pageSize(asked: limit, usually: 10)
        let hasClip: Bool = notes != nil || peaks != nil
        guard whistle == nil ? hasClip || words != nil : !hasClip, clipsOnly != true || (book == nil && words == nil)
        else {
            throw Problem(
                .invalidInput, "That is not one search.",
                hint: "Give a whistle, or any of notes, peaks and words. A search of clips takes no book and no words.")
        }
        let asked: StoredWhistle? = try whistle.map(context.whistles.requireVisible)
        try asked?.requireUnsealed(to: "be matched")
        var clues: Clues =
            try asked.map { try Clues(of: $0, in: context) }
            ?? Clues(melody: Query(Melody(validating: notes ?? [])), peaks: peaks)
        if let words { clues.words = try WordQuery(checking: words) }
        if whistle == nil, !hasClip, clues.words?.gramHashes.isEmpty == true {
            throw Problem(.invalidInput, "That is too few letters to search for.", hint: "Give a few more words.")
        }
        let visible: SQL = ownOnly == true ? context.access.owns : context.access.mayList
        let others: SQL = "\(visible) AND w.is_hidden = 0 AND w.seq <> \(asked?.seq ?? -1)"
        let search = SongSearch(
            context: context,
            tunes: try book.map { .book(try context.tunes.book(named: $0)) } ?? (clipsOnly == true ? .none : .all),
            recordings: book == nil ? others : nil, most: most)
        let matches: [Match] = try search.findings(for: clues).prefix(most).flatMap { found in
            // Someone who looks for a recording wants each one, and someone who looks for a name wants each song once.
            clipsOnly == true || !found.hasName
                ? found.places.map { Match($0, among: [], found) }
                : found.places.prefix(1).map { Match($0, among: found.places.dropFirst(), found) }
        }
        return Response(heardMelody: clues.melody != nil, matches: Array(matches.prefix(most)))
    }
}

extension WordQuery {
    fileprivate init(checking text: String) throws {
        guard text.unicodeScalars.count <= WordQuery.mostCharacters else {
            throw Problem(
                .limitExceeded, "The words are longer than the limit of \(WordQuery.mostCharacters) characters.",
                hint: "Give the line or two that you are surest of.")
        }
        guard let query = WordQuery(text) else {
            throw Problem(.invalidInput, "The words have no letters in them.", hint: "Give a few words of the song.")
        }
        self = query
    }
}
