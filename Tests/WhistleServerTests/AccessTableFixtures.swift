import TestSupport
import WhistleClient
import WhistleHTTP

/// Everyone whom the access rules tell apart, in the order that they are tried. The owner goes last, so that a refusal is
/// never just because the owner has deleted it.
enum Person: String, CaseIterable {
    case passerBy, banned, stranger, former, invited, sharee, member, moderator, owner

    static let accounts = allCases.filter { $0 != .passerBy }
}

/// A server on which the owner has a whistle with a guess and a comment, and a channel with a message.
/// The banned person was a member, and had the whistle shared with them.
struct Stage {
    enum Kind: CaseIterable { case `public`, unlisted, shared, inPublicChannel, inPrivateChannel, hidden }

    let hosted: Hosted
    let kind: Kind
    let whistle: Whistle
    let spare: [Whistle.ID]
    let guess: Suggestion.ID
    let comment: Message
    let said: Message.ID
    let guestCode: String
    let tokens: [Person: String]

    init(_ kind: Kind) async throws {
        let hosted = try await Hosted { $0.hosting.absenceSeconds = 0 }
        let host = hosted.library
        let owner = hosted.library.acting(as: "owner")
        var tokens: [Person: String] = [:]
        for person in Person.accounts {
            tokens[person] = try await host.perform(
                AddUser(person.rawValue, role: person == .moderator ? .moderator : nil)
            ).token
            try await host.acting(as: person.rawValue).perform(SetFindable(true))
        }
        try await owner.perform(CreateChannel("room", isPrivate: kind != .inPublicChannel))
        for name in ["member", "former", "banned", "invited"] {
            try await owner.perform(InviteToChannel(name, to: "room"))
        }
        for name in ["member", "former", "banned"] { try await host.acting(as: name).perform(JoinChannel("room")) }
        let visibility = [Kind.unlisted: Visibility.unlisted, .shared: .private][kind]
        let details = WhistleChanges(
            title: "Needle", visibility: visibility,
            channel: [.inPublicChannel, .inPrivateChannel].contains(kind) ? "room" : nil)
        var posted: [Whistle] = []
        for number in 0..<3 { posted.append(try await hosted.post(number, details, by: "owner")) }
        whistle = posted[0]
        spare = posted.dropFirst().map(\.id)
        guess = try await owner.perform(AddSuggestion(to: whistle.id, title: "Haystack")).id
        let clip = try await hosted.post(4, .init(title: "Cliptitle", visibility: .private), by: "owner").id
        comment = try await owner.perform(AddComment(on: whistle.id, text: "Thimble", clip: clip))
        said = try await owner.perform(Say("Whisper", in: "room")).id
        guestCode = try await owner.perform(MakeGuestLink(for: whistle.id)).code
        for id in posted.map(\.id) {
            for name in kind == .shared ? ["sharee", "former", "banned"] : [] {
                try await owner.perform(Share(id, with: name))
            }
            if kind == .shared { try await owner.perform(Unshare(id, from: "former")) }
            if kind == .hidden { try await host.perform(Hide(id.rawValue)) }
        }
        try await owner.perform(RemoveFromChannel("former", from: "room"))
        try await host.perform(Ban("banned"))
        self.hosted = hosted
        self.kind = kind
        self.tokens = tokens
    }

    /// Who may open the whistle, given its ID.
    var listeners: Set<Person> {
        switch kind {
        case .shared: [.owner, .sharee]
        case .inPrivateChannel: [.owner, .member]
        case .hidden: [.owner]
        default: Set(Person.allCases)
        }
    }

    var listers: Set<Person> { kind == .unlisted ? [.owner] : listeners }

    var readers: Set<Person> { kind == .inPublicChannel ? Set(Person.allCases) : [.owner, .member] }
}

/// One request, and the status that each person should get for it.
struct Trial {
    typealias Rule = (Person) -> Int?

    let name: String
    let call: HTTPCall
    /// Nil leaves a person out, where their success would spoil the rest.
    let rule: Rule

    init(_ request: some Request, _ rule: @escaping Rule) throws {
        let route = try Route.of(type(of: request))
        name = route.name
        call = try HTTPCall(request, on: route)
        self.rule = rule
    }

    init(_ name: String, _ method: String, _ target: String, body: [UInt8]? = nil, _ rule: @escaping Rule) {
        var call = HTTPCall(method, "/api/v1/" + target)
        call.body = body.map { [.bytes($0)] }
        self.name = name
        self.call = call
        self.rule = rule
    }

    var body: [UInt8]? { if case .bytes(let bytes) = call.body?.first { bytes } else { nil } }
}

/// 200 for these, and otherwise 404.
func seenBy(_ people: Set<Person>) -> Trial.Rule { { people.contains($0) ? 200 : 404 } }

/// 200 for these, 403 for the rest of those who can see it, and 404 for those who cannot.
func allowing(_ people: Set<Person>, among sighted: Set<Person> = Set(Person.allCases)) -> Trial.Rule {
    { person in
        if people.contains(person) { return 200 }
        if !sighted.contains(person) { return 404 }
        return person == .passerBy ? 401 : 403
    }
}

/// A rule with exceptions.
func except(_ exceptions: [Person: Int?], otherwise rule: @escaping Trial.Rule) -> Trial.Rule {
    { exceptions[$0] ?? rule($0) }
}

/// For a request that is refused to a passer-by before anything is looked up.
func signedIn(_ rule: @escaping Trial.Rule) -> Trial.Rule { except([.passerBy: 401], otherwise: rule) }

/// For a change, which is also refused to the banned.
func writing(_ rule: @escaping Trial.Rule) -> Trial.Rule { signedIn(except([.banned: 403], otherwise: rule)) }
