import TestSupport
import Testing
import WhistleClient
import WhistleHTTP

@testable import WhistleServer

/// Every route, as each `Person`, on each kind of `Stage`.
struct AccessTableTests {
    static func whistleTrials(_ stage: Stage) throws -> [Trial] {
        let (id, guess, listeners) = (stage.whistle.id, stage.guess, stage.listeners)
        let (everyone, open, listed) = (seenBy(Set(Person.allCases)), seenBy(listeners), seenBy(stage.listers))
        let (guessing, owning) = (writing(open), writing(allowing([.owner], among: listeners)))
        let ownersRead = allowing([.owner], among: listeners)
        let reviewed = seenBy(stage.kind == .hidden ? [.owner, .moderator] : listeners)
        let deleting: Trial.Rule = { $0 == .passerBy ? 401 : ownersRead($0) }
        let moderating: Trial.Rule = { $0 == .moderator ? open($0) : $0 == .passerBy ? 401 : 403 }
        let moderators = allowing([.moderator])
        let (accounts, edit) = (allowing(Set(Person.accounts)), WhistleChanges(comment: "Changed"))
        let sharing: Trial.Rule = { $0 == .owner && stage.kind != .shared ? 400 : owning($0) }
        return try [
            Trial(GetWhistle(id), open), Trial(GetMelody(of: id), open), Trial(ListSuggestions(for: id), open),
            Trial(Identify(id), open),
            Trial(ListComments(on: id), open), Trial(Batch([GetWhistle(id)]), open),
            Trial(GetWaveform(of: id), reviewed),
            Trial("GetAudio", "GET", "whistles/\(id)/audio", reviewed),
            Trial("GetAudio", "GET", "whistles/\(id)/audio?format=flac", reviewed),
            Trial("GetAudio", "GET", "whistles/\(#require(stage.comment.clip).whistle)/audio", reviewed),
            Trial(GetWhistle(#require(stage.comment.clip).whistle), seenBy([.owner])),
            Trial("GetOriginal", "GET", "whistles/\(id)/original", ownersRead),
            Trial(PreviewDeletion(of: [id]), ownersRead),
            Trial(ListShares(of: id), ownersRead), Trial(ResolveWhistleID(String(id.rawValue.prefix(11))), listed),
            Trial(ResolveSuggestionID(String(guess.rawValue.prefix(11))), listed),
            Trial(ResolveItemID(String(stage.comment.id.rawValue.prefix(11))), listed),
            Trial(ListWhistles(), everyone), Trial(ListWhistles(search: "needle"), everyone),
            Trial(ListChanges(), everyone),
            Trial(ListChanges(whistle: id), everyone), Trial("WatchChanges", "HEAD", "events", everyone),
            Trial(GetProfile(of: "owner"), everyone),
            Trial(FindRecordings(hashes: [stage.whistle.audio?.sha256 ?? ""]), accounts),
            Trial("IdentifyRecording", "POST", "identify/recording", body: Clip.numbered(0).wav, everyone),
            Trial(AddSuggestion(to: id, title: "Another"), guessing), Trial(Vote(for: guess), guessing),
            Trial(AddComment(on: id, text: "Which decade?"), guessing), Trial(ListAbandoned(), moderators),
            Trial(AcceptForAsker(guess), moderating), Trial(AcceptSuggestion(guess), owning),
            Trial(GetSuggestion(guess), open), Trial(CompleteTitle("hay", for: id), open),
            // Only the matcher's have a sound.
            Trial("GetSuggestionAudio", "GET", "suggestions/\(guess)/audio") { _ in 404 },
            Trial(CorrectAnswer(of: id, artist: "Someone"), owning), Trial(ListGuesses(), accounts),
            Trial(GetLeaderboard(), everyone), Trial(ListTakes(), accounts),
            Trial("GetNotes", "GET", "whistles/\(id)/notes?format=midi", open),
            Trial(MergeSuggestions(guess, into: guess)) { owning($0).map { $0 == 200 ? 400 : $0 } },
            Trial(ReopenWhistle(id), owning),
            Trial(RejectSuggestion(guess), owning), Trial(Withdraw(from: guess), guessing),
            Trial(SuggestSong(for: id), owning),
            Trial(Follow(whistle: id), guessing), Trial(ListFollows(), accounts),
            Trial(Unfollow(whistle: id), guessing),
            Trial(IsFollowing(id)) { $0 == .passerBy ? 401 : open($0) }, Trial(ListNotices(), accounts),
            Trial(MarkRead(), accounts),
            Trial(ListOwnRecords(), accounts), Trial(EditWhistle(id, changes: edit), owning),
            Trial(EditWhistles([id], changes: edit), owning),
            Trial(Batch([EditWhistle(id, changes: edit)]), owning),
            Trial(ApplyNotes([.init(id, cells: ["comment": "Noted"])]), owning),
            Trial(Share(id, with: "ada"), stage.kind == .shared ? { $0 == .owner ? 404 : owning($0) } : sharing),
            Trial(Share(id, with: "stranger"), sharing),
            Trial(Unshare(id, from: "stranger")) {
                $0 == .stranger
                    ? nil
                    : $0 == .owner && stage.kind != .shared ? 404 : writing(allowing([.owner], among: listeners))($0)
            },
            Trial(ReportItem(id.rawValue, reason: "Rude")) { $0 == .banned ? 403 : open($0) },
            Trial(ListReports(), moderators),
            Trial(DismissReports(of: id.rawValue), writing(moderators)),
            Trial(Hide(stage.comment.id.rawValue), stage.kind == .hidden ? moderators : moderating),
            Trial(Unhide(stage.comment.id.rawValue), stage.kind == .hidden ? moderators : moderating),
            Trial(ListModeration(), moderators), Trial(DeleteMessage(stage.comment.id), deleting),
            Trial(DeleteWhistle(stage.spare[0]), deleting), Trial(DeleteWhistles([stage.spare[1]]), deleting),
        ]
    }

    static func channelTrials(_ stage: Stage) throws -> [Trial] {
        let (isPublic, sighted) = (stage.kind == .inPublicChannel, stage.readers.union([.invited]))
        let (reading, members) = (allowing(stage.readers, among: sighted), allowing([.owner, .member], among: sighted))
        let owning = writing(allowing([.owner], among: sighted))
        var listing = ListWhistles()
        listing.channel = "room"
        let posting: Trial.Rule = { writing(members)($0).map { $0 == 200 ? 201 : $0 } }
        return try [
            Trial(ListChannels(), seenBy(Set(Person.allCases))), Trial(GetChannel("room"), seenBy(sighted)),
            Trial(ListMessages(in: "room"), reading), Trial(listing, reading),
            Trial(ListChanges(channel: "room"), reading),
            Trial("WatchChanges", "HEAD", "events?channel=room", reading),
            Trial(ListMembers(of: "room")) { $0 == .passerBy ? 401 : members($0) },
            Trial(Say("Hello", in: "room"), writing(members)),
            Trial("Upload", "POST", "whistles?channel=room", body: Clip.tone().wav, posting),
            Trial(ReportItem(stage.said.rawValue, reason: "Rude")) { $0 == .banned ? 403 : seenBy(stage.readers)($0) },
            Trial(ListReports(), allowing([.moderator])),
            Trial(DeleteMessage(stage.said)) { $0 == .passerBy ? 401 : allowing([.owner], among: stage.readers)($0) },
            Trial(InviteToChannel("member", to: "room"), isPublic ? writing(members) : owning),
            Trial(RemoveFromChannel("banned", from: "room"), owning),
            Trial(JoinChannel("room"), writing(seenBy(sighted))),
            Trial(DeleteChannel("room", dryRun: true)) {
                isPublic && $0 == .moderator ? 200 : $0 == .passerBy ? 401 : allowing([.owner], among: sighted)($0)
            },
            Trial(LeaveChannel("room")) { $0 == .owner ? 400 : $0 == .passerBy ? 401 : seenBy(sighted)($0) },
            Trial(DeleteChannel("room")) {
                $0 == .moderator && isPublic
                    ? nil : writing(allowing([.owner], among: isPublic ? sighted : [.owner]))($0)
            },
        ]
    }

    /// Those that are about no one whistle or channel.
    static func libraryTrials(tune: Tune.ID, past: PastImport.ID) throws -> [Trial] {
        let (everyone, accounts) = (seenBy(Set(Person.allCases)), allowing(Set(Person.accounts)))
        let (administrators, moderators) = (allowing([]), allowing([.moderator]))
        return try [
            Trial("Upload", "POST", "whistles?visibility=private", body: Clip.tone().wav, writing { _ in 201 }),
            Trial(DescribeLibrary(), everyone), Trial(ListGenres(), everyone), Trial(ListTunebooks(), everyone),
            Trial(ListTunes(limit: 1), everyone),
            Trial(GetTune(tune), everyone), Trial(ResolveTuneID(tune.rawValue), everyone),
            Trial("GetTuneAudio", "GET", "tunes/\(tune)/audio", everyone), Trial(ListImports(), accounts),
            Trial(AddDevice.invented(), writing(accounts)), Trial(ListDevices(), accounts),
            Trial(RemoveDevice(0)) { $0 == .passerBy ? 401 : 404 }, Trial(IssueFeed(), writing(accounts)),
            Trial(RevokeFeed(), accounts),
            Trial(PrepareSealing(), writing(accounts)), Trial(UndoImport(past), writing(seenBy([.owner]))),
            Trial(CreateChannel("ROOM"), writing { _ in 409 }), Trial(FindPeople(), writing(accounts)),
            Trial(SetFindable(true), writing(accounts)),
            Trial(AddGenre("Polka"), administrators), Trial(AddTunes([], to: "mine"), administrators),
            Trial(CountSongs(), everyone), Trial(ExportTunes(book: "starter", limit: 1), administrators),
            Trial(RelinkRecords(records: [], book: "mine"), administrators),
            Trial(RemoveTunes([tune]), administrators),
            Trial(RemoveTunebook("mine"), administrators), Trial(ListUsers(), administrators),
            Trial(AddUser("di"), administrators),
            Trial(RemoveUser("ada"), administrators), Trial(Invite(), administrators),
            Trial(RevokeTokens(of: "ada"), administrators),
            Trial(DropHistory(of: "owner"), allowing([.owner])), Trial(DropHistory(of: "nobody"), administrators),
            Trial(RevokeTokens(of: "nobody"), administrators), Trial(IssueToken(for: "nobody"), administrators),
            Trial(RemoveUser("nobody"), administrators), Trial(IssueLoginLink(for: "nobody"), administrators),
            Trial(SetRole(of: "nobody", to: .admin), administrators),
            Trial(SetRole(of: "bo", to: .admin), administrators), Trial(ListInvitations(), administrators),
            Trial(RevokeInvitation(1), administrators), Trial(GetInvitation(code: "wi_0")) { _ in 401 },
            Trial(AcceptInvitation(code: "wi_0"), writing { _ in 401 }),
            Trial(IssueRecoveryLink(for: "bo"), administrators),
            Trial(GetSitePolicy(), everyone), Trial(ChangeSitePolicy(), administrators),
            Trial(GetStatistics(), administrators), Trial(Ban("bo"), moderators), Trial(Unban("bo"), moderators),
            Trial(Ban("ada"), administrators),
            Trial(IssueToken(for: "owner"), allowing([.owner])),
            Trial(IssueLoginLink(for: "owner"), allowing([.owner])),
            Trial(SignUp("owner")) { _ in 409 }, Trial(LogIn("owner", password: "not this one")) { _ in 401 },
            Trial(UseLoginLink(code: "wl_0")) { _ in 401 }, Trial(WhoAmI(), accounts),
            Trial(SetPassword("long enough"), writing(accounts)),
            Trial(Rename(to: "OWNER"), writing { $0 == .owner ? 200 : 409 }),
            Trial(DeleteAccount("banned")) { $0 == .passerBy ? 401 : $0 == .banned ? 200 : 400 },
            Trial(LogOut()) { $0 == .banned ? 401 : accounts($0) },
        ]
    }

    @Test(arguments: Stage.Kind.allCases)
    func everyRouteAnswersEachPersonAsTheTableSays(kind: Stage.Kind) async throws {
        let stage = try await Stage(kind)
        let (host, description) = (stage.hosted.library, try await Description(stage.hosted))
        try await host.acting(as: "owner").importFiles(Import([stage.hosted.clip(3)]))
        let groups = try await [
            Self.whistleTrials(stage), Self.channelTrials(stage),
            Self.libraryTrials(
                tune: host.perform(ListTunes()).items[0].id, past: host.acting(as: "owner").all(ListImports())[0].id),
        ]
        #expect(Set(groups.joined().map(\.name)) == description.operationNames)
        #expect(Set(try API.endpoints().compactMap(\.description?.name)) == description.operationNames)

        let hasChannel = [.inPublicChannel, .inPrivateChannel].contains(kind)
        for trial in groups[0] + (hasChannel ? groups[1] : kind == .public ? groups[2] : []) {
            for person in Person.allCases {
                guard let expected = trial.rule(person) else { continue }
                let headers = stage.tokens[person].map { ["Authorization": "Bearer \($0)"] } ?? [:]
                let reply = try await stage.hosted.call(
                    trial.call.method, trial.call.target, headers: headers, body: trial.body)
                let label: Comment = "\(trial.name) \(trial.call.target) as \(person): \(reply.text.prefix(200))"
                #expect(reply.status == expected, label)
                #expect(trial.call.method == "HEAD" || description.flaws(in: reply, to: trial.name) == [], label)
                #expect(secrets(from: person, in: trial, stage).filter(reply.text.includes) == [], label)
            }
        }
    }

    @Test(arguments: [Stage.Kind.public, .inPublicChannel])
    func aSiteForMembersGivesAPasserByOnlyItsNameAndTheWayIn(kind: Stage.Kind) async throws {
        let stage = try await Stage(kind)
        let (hosted, id) = (stage.hosted, stage.whistle.id)
        // So that the server remembers the audio as anyone's.
        for _ in 0..<2 { #expect(try await hosted.call("GET", "whistles/\(id)/audio").status == 200) }
        var closing = ChangeSitePolicy()
        (closing.access, closing.name, closing.description, closing.contact) = (.members, "Choir", "Needle", "Needle")
        try await hosted.library.perform(closing)

        let tune = try await hosted.library.perform(ListTunes()).items[0].id
        try await hosted.library.acting(as: "owner").importFiles(Import([hosted.clip(3)]))
        let trials =
            try Self.whistleTrials(stage) + Self.channelTrials(stage)
            + Self.libraryTrials(
                tune: tune, past: await stage.hosted.library.acting(as: "owner").all(ListImports())[0].id)
        #expect(try await Set(trials.map(\.name)) == Description(hosted).operationNames)
        let pages = Endpoint.web.filter { $0.answerAtOnce == nil }.map { endpoint in
            let path = endpoint.path.replacing("{id}", with: id.rawValue).replacing("/c/{name}", with: "/c/room")
            return (
                name: endpoint.path, method: endpoint.method, target: path.replacing("{name}", with: "owner"),
                body: [UInt8]?.none
            )
        }
        let waysIn = [
            "DescribeLibrary": 200, "SignUp": 403, "/login": 200, "/signup": 200, "/trust": 200,
            "/manifest.webmanifest": 200,
            "/feed/{secret}": 404,
        ]
        for (name, method, target, body) in pages + trials.map({ ($0.name, $0.call.method, $0.call.target, $0.body) }) {
            let reply = try await hosted.call(method, target, body: body ?? (method == "POST" ? [] : nil))
            let isPage = name.hasPrefix("/") && method == "GET"
            let expected =
                (name, method) == ("/signup", "POST") ? 403 : isPage || !name.hasPrefix("/") ? waysIn[name] : nil
            #expect(reply.status == expected ?? (isPage ? 303 : 401), "\(method) \(target)")
            #expect(
                !["Needle", "Haystack", "Thimble", "Whisper", "owner"].contains(where: reply.text.includes), "\(target)"
            )
        }
        #expect(try await hosted.call("GET", "/login").text.includes("<title>Log in · Choir</title>"))
        #expect(try await hosted.call("GET", "whistles/\(id)/audio", as: "bo").status == 200)
    }

    func secrets(from person: Person, in trial: Trial, _ stage: Stage) -> [String] {
        if person == .owner { return [] }
        let asked = trial.call.target + String(decoding: trial.body ?? [], as: UTF8.self)
        let hasID = [stage.whistle.id.rawValue, stage.guess.rawValue, stage.comment.id.rawValue].contains(
            where: asked.includes)
        // These hold only what the caller has already opened or been given to review.
        let isReminder = ["ListFollows", "ListGuesses", "ListNotices", "ListReports", "ListModeration"].contains(
            trial.name)
        let maySee =
            stage.listers.contains(person) || (stage.listeners.contains(person) && (hasID || isReminder))
            || (stage.kind == .hidden && trial.name == "ListReports")
        // The feed keeps the IDs of what someone could once see, and a moderator is told which item was reported.
        let mayKnowID =
            maySee || hasID || (isReminder && person == .moderator)
            || (trial.name == "ListChanges" && ([.former, .banned].contains(person) || stage.kind == .hidden))
        return [stage.whistle.audio?.sha256 ?? "", "clip0", "Cliptitle"]
            + (maySee ? [] : ["Needle", "Haystack", "Thimble"])
            + (mayKnowID ? [] : [stage.whistle.id.rawValue]) + (stage.readers.contains(person) ? [] : ["Whisper"])
    }

    @Test(arguments: [Stage.Kind.shared, .inPrivateChannel])
    func anAdministratorCannotOpenWhatIsPrivateOrBecomeItsOwner(kind: Stage.Kind) async throws {
        let stage = try await Stage(kind)
        let (id, ada) = (stage.whistle.id, try stage.hosted.client("ada"))
        try await stage.hosted.library.acting(as: "owner").perform(ReportItem(id.rawValue, reason: "Rude"))
        try await ada.perform(Hide(id.rawValue))
        let refused: [any Request] = [
            GetWhistle(id), GetWaveform(of: id), ListMessages(in: "room"), JoinChannel("room"), DeleteChannel("room"),
            Hide(stage.said.rawValue),
        ]
        for request in refused { #expect(await problem { _ = try await ada.perform(request) }?.code == .notFound) }
        #expect(await problem { try await ada.download(.rendition(of: id)) }?.code == .notFound)
        #expect(
            try await ada.all(ListReports(state: .upheld)).map { [$0.quotation, $0.audio?.rawValue] } == [[nil, nil]])
        #expect(await problem { try await ada.perform(IssueToken(for: "owner")) }?.code == .forbidden)
        #expect(await problem { try await ada.perform(IssueLoginLink(for: "owner")) }?.code == .forbidden)
    }

    @Test func deletingDoesNotRevealThatSomeoneElseHasTheSameFile() async throws {
        let hosted = try await Hosted()
        try await hosted.post(0, .init(visibility: .private))
        let own = try await hosted.post(0, by: "bo")
        #expect(try await hosted.client("bo").perform(DeleteWhistle(own.id)).bytesFreed == own.audio?.bytes)
    }
}
