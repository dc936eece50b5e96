/// What a table has done to a record, which is named by its `seq`.
enum Event: Hashable {
    case whistle(Int, OfWhistle)
    case suggestion(Int, on: Int, OfSuggestion)
    case message(Int, OfMessage)
    case channel(Int, OfChannel)
    case person(Int, OfPerson)
    case notice(id: String, of: Int, isNew: Bool)

    enum OfWhistle: Hashable {
        case added
        case edited
        case genreChanged
        /// It was just something to hear, and is now a question.
        case asked
        /// The file that it was imported from has another name or other tags.
        case fileChanged
        /// Its owner gave it another visibility or channel.
        case moved(from: Visibility, channel: Int?)
        case hiddenOrRestored
        case shared(with: Int)
        case unshared
        case suggestionCountChanged
        /// `isOffered` says whether a new answer may spread to whistles like it.
        case answerChanged(isOffered: Bool)
        case deleted(DeletedWhistle)
    }

    /// What followers need of a row that is gone by the time that they run.
    struct DeletedWhistle: Hashable {
        let owner: Int

        /// The hashes of the files and of the sound that a later import should pass over.
        let leftOutOfImports: [String]
    }

    enum OfSuggestion: Hashable {
        case added(isAnnounced: Bool)
        /// Its artist, its author or its votes.
        case edited
        /// By the caller.
        case backed
        case judged(isAccepted: Bool)
        case hiddenOrRestored
        /// The answer that the matcher took it from may no longer be used.
        case lostGrounds
        case deleted
    }

    enum OfMessage: Hashable {
        case added
        case hiddenOrRestored
        case deleted
    }

    enum OfChannel: Hashable {
        case added
        case ownerChanged
        case renamed
        case invited(Int)
        case joined(Int)
        case left(Int)
        case deleted
    }

    enum OfPerson: Hashable {
        case renamed
        case bannedOrUnbanned
    }
}

/// The kinds of record that the feed reports.
enum RecordKind: String, SQLConvertible {
    case whistle, suggestion, message, channel, notice
}

extension Transaction {
    /// Asks for every copy of what has been deleted to be erased.
    func noteDeletedWords() throws { try execute("UPDATE site SET has_deleted_words = 1 WHERE has_deleted_words = 0") }

    /// The number of the feed's latest change.
    func latestChange() throws -> Int { try count("SELECT max(seq) FROM change") }
}
