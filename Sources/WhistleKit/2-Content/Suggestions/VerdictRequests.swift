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
        _ = try context.whistleToJudge(id)
        return try context.suggestions.setState(.rejected, of: id)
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
        let whistle: StoredWhistle = try context.whistles.requireVisible(id)
        try context.access.requireOwner(of: whistle, to: "reopen it")
        if let answer = whistle.record.answer { try context.suggestions.setState(.proposed, of: answer.suggestion) }
        return try context.whistles.requireVisible(id).record
    }
}

extension Context {
    /// `isOffered` lets the answer spread to whistles like this one.
    func accept(_ id: Suggestion.ID, on whistle: StoredWhistle, isOffered: Bool = true) throws -> Suggestion {
        if let earlier: Suggestion.ID = whistle.record.answer?.suggestion, earlier != id {
            try suggestions.setState(.proposed, of: earlier)
        }
        return try suggestions.setState(.accepted, of: id, isOffered: isOffered)
    }

    func whistleToJudge(_ suggestion: Suggestion.ID) throws -> StoredWhistle {
        let whistle: StoredWhistle = try whistles.requireVisible(suggestions.requireVisible(suggestion).record.whistle)
        try access.requireOwner(of: whistle, to: "judge its guesses")
        return whistle
    }
}
