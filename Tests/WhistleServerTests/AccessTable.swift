import TestSupport
import Testing
import WhistleClient

@testable import WhistleServer

/// The status that each `Person` should get from each route.
enum AccessTable {
    static func whistleTrials(_ stage: Stage) throws -> [Trial] {
        let id = stage.whistle.id
        let guess = stage.guess
        let listeners = stage.listeners
        let everyone = seenBy(Set(Person.allCases))
        let open = seenBy(listeners)
        let listed = seenBy(stage.listers)
        let guessing = writing(open)
        let owning = writing(allowing([.owner], among: listeners))
        let ownersRead = allowing([.owner], among: listeners)
        let reviewed = seenBy(stage.kind == .hidden ? [.owner, .moderator] : listeners)
        let deleting = signedIn(ownersRead)
        let moderating = signedIn(except([.moderator: open(.moderator)]) { _ in 403 })
        let moderators = allowing([.moderator])
        let accounts = allowing(Set(Person.accounts))
        let asGuest = stage.kind == .hidden ? seenBy([]) : everyone
        let edit = WhistleChanges(comment: "Changed")
        let isShared = stage.kind == .shared
        let sharing = except([.owner: isShared ? 200 : 400], otherwise: owning)
        let sharingWithTheUnfindable = except([.owner: isShared ? 404 : 400], otherwise: owning)
        let unsharing = except([.stranger: nil, .owner: isShared ? 200 : 404], otherwise: owning)
        return try [
            Trial(GetWhistle(id), open),
            Trial(GetMelody(of: id), open),
            Trial(ListSuggestions(for: id), open),
            Trial(Identify(id), open),
            Trial(ListComments(on: id), open),
            Trial(Batch([GetWhistle(id)]), open),
            Trial(GetWaveform(of: id), reviewed),
            Trial("GetAudio", "GET", "whistles/\(id)/audio", reviewed),
            Trial("GetAudio", "GET", "whistles/\(id)/audio?format=flac", reviewed),
            Trial("GetAudio", "GET", "whistles/\(#require(stage.comment.clip).whistle)/audio", reviewed),
            Trial(GetWhistle(#require(stage.comment.clip).whistle), seenBy([.owner])),
            Trial("GetOriginal", "GET", "whistles/\(id)/original", ownersRead),
            Trial(PreviewDeletion(of: [id]), ownersRead),
            Trial(ListShares(of: id), ownersRead),
            Trial(GetGuestView(code: stage.guestCode), asGuest),
            Trial("GetGuestAudio", "GET", "guests/\(stage.guestCode)/audio", asGuest),
            Trial(GuessAsGuest(code: stage.guestCode, nickname: "Di", title: "Pin"), asGuest),
            Trial(GetGuestView(code: "wg_0")) { _ in 404 },
            Trial("GetGuestAudio", "GET", "guests/\(id)/audio") { _ in 404 },
            Trial(GuessAsGuest(code: id.rawValue, nickname: "Di", title: "Pin")) { _ in 404 },
            Trial(MakeGuestLink(for: id), except([.owner: stage.kind == .hidden ? 403 : 200], otherwise: owning)),
            Trial(EndGuestLink(of: id), deleting),
            Trial(ResolveWhistleID(String(id.rawValue.prefix(11))), listed),
            Trial(ResolveSuggestionID(String(guess.rawValue.prefix(11))), listed),
            Trial(ResolveItemID(String(stage.comment.id.rawValue.prefix(11))), listed),
            Trial(ListWhistles(), everyone),
            Trial(ListWhistles(search: "needle"), everyone),
            Trial(ListChanges(), everyone),
            Trial(ListChanges(whistle: id), everyone),
            Trial("WatchChanges", "HEAD", "events", everyone),
            Trial(GetProfile(of: "owner"), everyone),
            Trial(FindRecordings(hashes: [stage.whistle.audio?.sha256 ?? ""]), accounts),
            Trial(
                "FindSound", "POST", "bulk/find-sound",
                body: Array(#"{"sound":"x","frames":1,"waveform":"","occasion":"x"}"#.utf8), accounts),
            Trial(
                "FollowFile", "POST", "imports/moves",
                body: Array(
                    #"{"before":{"whistle":"\#(id)","folder":"/","path":"a","hash":"x"},"folder":"/","path":"b","hash":"x"}"#
                        .utf8), owning),
            Trial("IdentifyRecording", "POST", "identify/recording", body: Clip.numbered(0).wav, everyone),
            Trial(AddSuggestion(to: id, title: "Another"), guessing),
            Trial(Vote(for: guess), guessing),
            Trial(AddComment(on: id, text: "Which decade?"), guessing),
            Trial(ListAbandoned(), moderators),
            Trial(AcceptForAsker(guess), moderating),
            Trial(AcceptSuggestion(guess), owning),
            Trial(GetSuggestion(guess), open),
            Trial(CompleteTitle("hay", for: id), open),
            // Only the matcher's have a sound.
            Trial(GetSuggestionSource(guess)) { _ in 404 },
            Trial("GetSuggestionAudio", "GET", "suggestions/\(guess)/audio") { _ in 404 },
            Trial(CorrectAnswer(of: id, artist: "Someone"), owning),
            Trial(ListGuesses(), accounts),
            Trial(GetLeaderboard(), everyone),
            Trial(ListTakes(), accounts),
            Trial("GetNotes", "GET", "whistles/\(id)/notes?format=midi", open),
            Trial(MergeSuggestions(guess, into: guess)) { owning($0).map { $0 == 200 ? 400 : $0 } },
            Trial(ReopenWhistle(id), owning),
            Trial(RejectSuggestion(guess), owning),
            Trial(Withdraw(from: guess), guessing),
            Trial(SuggestSong(for: id), owning),
            Trial(Follow(whistle: id), guessing),
            Trial(ListFollows(), accounts),
            Trial(Unfollow(whistle: id), guessing),
            Trial(IsFollowing(id), signedIn(open)),
            Trial(ListNotices(), accounts),
            Trial(MarkRead(), accounts),
            Trial(ListOwnRecords(), accounts),
            Trial(EditWhistle(id, changes: edit), owning),
            Trial(EditWhistles([id], changes: edit), owning),
            Trial(Batch([EditWhistle(id, changes: edit)]), owning),
            Trial(ApplyNotes([.init(id, cells: ["comment": "Noted"])]), owning),
            Trial(Share(id, with: "ada"), sharingWithTheUnfindable),
            Trial(Share(id, with: "stranger"), sharing),
            Trial(Unshare(id, from: "stranger"), unsharing),
            Trial(ReportItem(id.rawValue, reason: "Rude"), except([.banned: 403], otherwise: open)),
            Trial(ListReports(), moderators),
            Trial(DismissReports(of: id.rawValue), writing(moderators)),
            Trial(Hide(stage.comment.id.rawValue), stage.kind == .hidden ? moderators : moderating),
            Trial(Unhide(stage.comment.id.rawValue), stage.kind == .hidden ? moderators : moderating),
            Trial(ListModeration(), moderators),
            Trial(DeleteMessage(stage.comment.id), deleting),
            Trial(DeleteWhistle(stage.spare[0]), deleting),
            Trial(DeleteWhistles([stage.spare[1]]), deleting),
        ]
    }

    static func channelTrials(_ stage: Stage) throws -> [Trial] {
        let isPublic = stage.kind == .inPublicChannel
        let sighted = stage.readers.union([.invited])
        let reading = allowing(stage.readers, among: sighted)
        let members = allowing([.owner, .member], among: sighted)
        let owning = writing(allowing([.owner], among: sighted))
        let deleters: Set<Person> = isPublic ? [.owner, .moderator] : [.owner]
        // By then everyone else has left a private one.
        let deleting = isPublic ? except([.moderator: nil], otherwise: owning) : writing(seenBy([.owner]))
        var listing = ListWhistles()
        listing.channel = "room"
        let posting: Trial.Rule = { writing(members)($0).map { $0 == 200 ? 201 : $0 } }
        return try [
            Trial(ListChannels(), seenBy(Set(Person.allCases))),
            Trial(GetChannel("room"), seenBy(sighted)),
            Trial(ListMessages(in: "room"), reading),
            Trial(listing, reading),
            Trial(ListChanges(channel: "room"), reading),
            Trial("WatchChanges", "HEAD", "events?channel=room", reading),
            Trial(ListMembers(of: "room"), signedIn(members)),
            Trial(Say("Hello", in: "room"), writing(members)),
            Trial("Upload", "POST", "whistles?channel=room", body: Clip.tone().wav, posting),
            Trial(
                ReportItem(stage.said.rawValue, reason: "Rude"),
                except([.banned: 403], otherwise: seenBy(stage.readers))),
            Trial(ListReports(), allowing([.moderator])),
            Trial(DeleteMessage(stage.said), signedIn(allowing([.owner], among: stage.readers))),
            Trial(InviteToChannel("member", to: "room"), isPublic ? writing(members) : owning),
            Trial(RemoveFromChannel("banned", from: "room"), owning),
            Trial(JoinChannel("room"), except([.former: isPublic ? 403 : 404], otherwise: writing(seenBy(sighted)))),
            Trial(DeleteChannel("room", dryRun: true), signedIn(allowing(deleters, among: sighted))),
            Trial(LeaveChannel("room"), signedIn(except([.owner: 400], otherwise: seenBy(sighted)))),
            Trial(DeleteChannel("room"), deleting),
        ]
    }

    /// Those that are about no one whistle or channel.
    static func libraryTrials(_ stage: Stage) async throws -> [Trial] {
        let owner = stage.hosted.library.acting(as: "owner")
        try await owner.importFiles(Import([stage.hosted.clip(3)]))
        let tune = try await owner.perform(ListTunes()).items[0].id
        let past = try await owner.all(ListImports())[0].id
        try await owner.perform(EditWhistle(owner.perform(ListWhistles()).items[0].id, changes: .init(title: "Memo")))
        let edit = try await owner.all(ListEdits())[0].id
        let everyone = seenBy(Set(Person.allCases))
        let accounts = allowing(Set(Person.accounts))
        let administrators = allowing([])
        let moderators = allowing([.moderator])
        return try [
            Trial("Upload", "POST", "whistles?visibility=private", body: Clip.tone().wav, writing { _ in 201 }),
            Trial(DescribeLibrary(), everyone),
            Trial(ListGenres(), everyone),
            Trial(ListTunebooks(), everyone),
            Trial(ListTunes(limit: 1), everyone),
            Trial(GetTune(tune), everyone),
            Trial(ResolveTuneID(tune.rawValue), everyone),
            Trial("GetTuneAudio", "GET", "tunes/\(tune)/audio", everyone),
            Trial(ListImports(), accounts),
            Trial(ListEdits(), accounts),
            Trial(UndoEdit(edit), writing(seenBy([.owner]))),
            Trial(AddDevice.invented(), writing(accounts)),
            Trial(ListDevices(), accounts),
            Trial(RemoveDevice(0), signedIn { _ in 404 }),
            Trial(IssueFeed(), writing(accounts)),
            Trial(RevokeFeed(), accounts),
            Trial(PrepareSealing(), writing(accounts)),
            Trial(UndoImport(past), writing(seenBy([.owner]))),
            Trial(CreateChannel("ROOM"), writing { _ in 409 }),
            Trial(FindPeople(), writing(accounts)),
            Trial(SetFindable(true), writing(accounts)),
            Trial(AddGenre("Polka"), administrators),
            Trial(AddTunes([], to: "mine"), administrators),
            Trial(CountSongs(), everyone),
            Trial(ExportTunes(book: "starter", limit: 1), administrators),
            Trial(RelinkRecords(records: [], book: "mine"), administrators),
            Trial(EditTune(tune, title: "Other"), administrators),
            Trial(ListScans(), administrators),
            Trial("GetCollection", "GET", "scans/start?book=mine", administrators),
            Trial("ListCollectionFiles", "GET", "scans/files?collection=1", administrators),
            Trial(
                "UpdateCollection", "POST", "scans/steps",
                body: Array(#"{"book":"new","places":{"encodedRoots":[],"excluded":[],"encodings":{}}}"#.utf8),
                administrators),
            Trial(RemoveTunes([tune]), administrators),
            Trial(RemoveTunebook("mine"), administrators),
            Trial(ListUsers(), administrators),
            Trial(AddUser("di"), administrators),
            Trial(RemoveUser("ada"), administrators),
            Trial(Invite(), administrators),
            Trial(RevokeTokens(of: "ada"), administrators),
            Trial(DropHistory(of: "owner"), allowing([.owner])),
            Trial(DropHistory(of: "nobody"), administrators),
            Trial(RevokeTokens(of: "nobody"), administrators),
            Trial(IssueToken(for: "nobody"), administrators),
            Trial(RemoveUser("nobody"), administrators),
            Trial(IssueLoginLink(for: "nobody"), administrators),
            Trial(SetRole(of: "nobody", to: .admin), administrators),
            Trial(SetRole(of: "bo", to: .admin), administrators),
            Trial(ListInvitations(), administrators),
            Trial(RevokeInvitation(1), administrators),
            Trial(GetInvitation(code: "wi_0")) { _ in 401 },
            Trial(AcceptInvitation(code: "wi_0"), writing { _ in 401 }),
            Trial(IssueRecoveryLink(for: "bo"), administrators),
            Trial(GetSitePolicy(), everyone),
            Trial(ChangeSitePolicy(), administrators),
            Trial(GetStatistics(), administrators),
            Trial(Ban("bo"), moderators),
            Trial(Unban("bo"), moderators),
            Trial(Ban("ada"), administrators),
            Trial(IssueToken(for: "owner"), allowing([.owner])),
            Trial(IssueLoginLink(for: "owner"), allowing([.owner])),
            Trial(SignUp("owner")) { _ in 409 },
            Trial(LogIn("owner", password: "not this one")) { _ in 401 },
            Trial(UseLoginLink(code: "wl_0")) { _ in 401 },
            Trial(WhoAmI(), accounts),
            Trial(SetPassword("long enough"), writing(accounts)),
            Trial(Rename(to: "OWNER"), writing { $0 == .owner ? 200 : 409 }),
            Trial(DeleteAccount("banned"), signedIn { $0 == .banned ? 200 : 400 }),
            Trial(LogOut(), except([.banned: 401], otherwise: accounts)),
        ]
    }
}
