import WhistleKit

/// What a library should hold and refuse, written as plainly as possible and sharing no code with it.
struct Model {
    struct Guess: Hashable {
        var voters: Set<String> = []
        var state = Suggestion.State.proposed
    }

    struct Entry {
        let id: Whistle.ID
        let owner: String
        let clip: Int
        var visibility: Visibility
        var isImported = false
        var title: String?
        var revision = 1
        var sharedWith: Set<String> = []
        var guesses: [String: Guess] = [:]

        func isListed(for person: String) -> Bool {
            owner == person || visibility == .public || sharedWith.contains(person)
        }

        func has(wordStarting start: String) -> Bool {
            ([title ?? ""] + guesses.keys).flatMap { $0.split(separator: " ") }.contains { $0.hasPrefix(start) }
        }

        var answer: String? { guesses.first { $0.value.state == .accepted }?.key }

        mutating func reopen() { if let answer { guesses[answer]?.state = .proposed } }
    }

    enum Act {
        case edit(title: String, Visibility, ifRevision: Int?)
        case delete
        case reopen
        case share(with: String)
        case suggest(String)
        case withdraw(String)
        case accept(String)
        case reject(String)
    }

    /// Oldest first.
    var whistles: [Entry] = []
    var deletedImports: Set<String> = []

    /// Does it, or returns why the library should refuse.
    mutating func apply(_ act: Act, to id: Whistle.ID, by person: String) -> Problem.Code? {
        guard let index = whistles.firstIndex(where: { $0.id == id }), case var entry = whistles[index],
            entry.isListed(for: person) || entry.visibility == .unlisted
        else { return .notFound }
        switch act {
        case .suggest(let song):
            if entry.guesses[song]?.state == .rejected { return .alreadyRejected }
            entry.guesses[song, default: Guess()].voters.insert(person)
        case .withdraw(let song):
            guard entry.guesses[song]?.voters.remove(person) != nil else { return .forbidden }
            if entry.guesses[song] == Guess() { entry.guesses[song] = nil }
        case _ where entry.owner != person: return .forbidden
        case .edit(let title, let visibility, let revision):
            if revision ?? entry.revision != entry.revision { return .conflict }
            if visibility != entry.visibility { entry.sharedWith = [] }
            if (title, visibility) != (entry.title, entry.visibility) { entry.revision += 1 }
            entry.title = title
            entry.visibility = visibility
        case .delete:
            if entry.isImported { deletedImports.insert("\(person) \(entry.clip)") }
            whistles.remove(at: index)
            return nil
        case .reopen: entry.reopen()
        case .share(let other):
            if entry.visibility != .private || other == person { return .invalidInput }
            entry.sharedWith.insert(other)
        case .accept(let song):
            entry.reopen()
            entry.guesses[song]?.state = .accepted
        case .reject(let song): entry.guesses[song]?.state = .rejected
        }
        whistles[index] = entry
        return nil
    }
}
