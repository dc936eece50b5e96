/// Marks a suggestion as the answer, in place of any other, and so solves the whistle. For its owner.
public struct AcceptSuggestion: Request {
    public typealias Response = Suggestion
    public let id: Suggestion.ID

    public init(_ id: Suggestion.ID) { self.id = id }
}

extension AcceptSuggestion: WriteOperation {
    func run(in context: Context) throws -> Suggestion {
        try context.accept(id, on: context.whistleToJudge(id))
    }
}

/// Rules a suggestion out. If it was the answer, the whistle is open again. For its owner.
public struct RejectSuggestion: Request {
    public typealias Response = Suggestion
    public let id: Suggestion.ID

    public init(_ id: Suggestion.ID) { self.id = id }
}

extension RejectSuggestion: WriteOperation {
    func run(in context: Context) throws -> Suggestion {
        let whistle: Whistle = try context.whistleToJudge(id).record
        try context.suggestions.setState(.rejected, of: id)
        // Read first, since an automatic answer that has outlived its grounds goes when it is rejected.
        let rejected: Suggestion = try context.suggestions.opened(id).record
        if whistle.answer?.suggestion == id { try context.reviewAutomaticSuggestions(around: whistle.id) }
        return rejected
    }
}

/// Makes a solved whistle's answer an ordinary suggestion again. For its owner.
public struct ReopenWhistle: Request {
    public typealias Response = Whistle
    public let id: Whistle.ID

    public init(_ id: Whistle.ID) { self.id = id }
}

extension ReopenWhistle: WriteOperation {
    func run(in context: Context) throws -> Whistle {
        let whistle: StoredWhistle = try context.whistles.opened(id)
        try context.access.requireOwner(of: whistle, to: "reopen it")
        if let answer = whistle.record.answer { try context.suggestions.setState(.proposed, of: answer.suggestion) }
        try context.reviewAutomaticSuggestions(around: id)
        return try context.whistles.opened(id).record
    }
}

extension Context {
    func accept(_ id: Suggestion.ID, on whistle: StoredWhistle) throws -> Suggestion {
        if let earlier = whistle.record.answer { try suggestions.setState(.proposed, of: earlier.suggestion) }
        try suggestions.setState(.accepted, of: id)
        try reviewAutomaticSuggestions(around: whistle.record.id)
        let answer: StoredSuggestion = try suggestions.opened(id)
        try notifier.announce(answer: answer)
        return answer.record
    }

    fileprivate func whistleToJudge(_ suggestion: Suggestion.ID) throws -> StoredWhistle {
        let whistle: StoredWhistle = try whistles.opened(suggestions.opened(suggestion).record.whistle)
        try access.requireOwner(of: whistle, to: "accept or reject its suggestions")
        return whistle
    }
}
