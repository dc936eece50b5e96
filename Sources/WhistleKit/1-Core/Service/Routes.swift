extension Route {
    /// A heading in the API's description.
    package enum Topic: String, CaseIterable, Sendable {
        case whistles, archive, suggestions, tunes, people, notices, community, moderation, library
    }

    /// Every request. A path or a name that has been released stays for good.
    package static let all: [Route] = Topic.allCases.flatMap(routes(about:))

    package static func routes(about topic: Topic) -> [Route] {
        switch topic {
        case .whistles: whistles
        case .archive: archive
        case .suggestions: suggestions
        case .tunes: tunes
        case .people: people
        case .notices: notices
        case .community: community
        case .moderation: moderation
        case .library: library
        }
    }

    private static let whistles: [Route] = [
        Route(.get, "/whistles", ListWhistles.self, "List and search public whistles and your own."),
        Route(.get, "/whistles/{id}", GetWhistle.self, "Get a whistle."),
        Route(.patch, "/whistles/{id}", EditWhistle.self, "Change your whistle's details."),
        Route(.delete, "/whistles/{id}", DeleteWhistle.self, "Delete your whistle, with its suggestions."),
        Route(.get, "/whistles/{whistle}/waveform", GetWaveform.self, "Get the shape of a whistle's loudness."),
        Route(.get, "/whistles/{whistle}/melody", GetMelody.self, "Get the notes and pitches heard in a whistle."),
        Route(.post, "/whistles/{id}/reopen", ReopenWhistle.self, "Take back your whistle's answer."),
        Route(.post, "/bulk/edit", EditWhistles.self, "Change several of your whistles, all or none."),
        Route(.get, "/edits", ListEdits.self, "List your edits, newest first."),
        Route(.post, "/edits/{id}/undo", UndoEdit.self, "Take back your edit, but for what has changed since."),
        Route(.post, "/bulk/delete", DeleteWhistles.self, "Delete several of your whistles, all or none."),
        Route(.post, "/bulk/preview-delete", PreviewDeletion.self, "Say what a delete would remove.", cost: .read),
        Route(.post, "/bulk/find-recordings", FindRecordings.self, "Say which files you already have.", cost: .read),
        Route(
            .post, "/bulk/find-sound", FindSound.self, "Say which of your whistles have a file's samples.", cost: .read),
        Route(.post, "/imports/moves", FollowFile.self, "Give your whistle its file's new name and tags."),
        Route(.get, "/ids/whistle", ResolveWhistleID.self, "Complete the start of a whistle's ID."),
    ]

    private static let archive: [Route] = [
        Route(.get, "/imports", ListImports.self, "List your imports, newest first."),
        Route(.post, "/imports/{id}/undo", UndoImport.self, "Take back your import, but for what has changed since."),
        Route(.post, "/bulk/notes", ApplyNotes.self, "Apply the changed cells of a notes sheet to your whistles."),
        Route(.get, "/me/records", ListOwnRecords.self, "List your whistles with their suggestions, for an export."),
        Route(.get, "/me/takes", ListTakes.self, "Group your whistles that are takes of one idea.", cost: .matching),
        Route(.post, "/me/salt", PrepareSealing.self, "Get the salt that your sealed whistles share."),
    ]

    private static let suggestions: [Route] = [
        Route(.get, "/whistles/{whistle}/suggestions", ListSuggestions.self, "List a whistle's suggestions."),
        Route(.post, "/whistles/{whistle}/suggestions", AddSuggestion.self, "Guess a whistle's song."),
        Route(.put, "/suggestions/{suggestion}/vote", Vote.self, "Back a suggestion."),
        Route(.delete, "/suggestions/{suggestion}/vote", Withdraw.self, "Take back your guess or vote."),
        Route(.post, "/suggestions/{id}/accept", AcceptSuggestion.self, "Mark a suggestion as your whistle's answer."),
        Route(.post, "/suggestions/{id}/reject", RejectSuggestion.self, "Rule out a suggestion on your whistle."),
        Route(.post, "/suggestions/{id}/merge", MergeSuggestions.self, "Make two guesses on your whistle one."),
        Route(.patch, "/whistles/{whistle}/answer", CorrectAnswer.self, "Correct your whistle's answer."),
        Route(.get, "/suggestions/{id}", GetSuggestion.self, "Get a suggestion."),
        Route(.get, "/suggestions/{id}/source", GetSuggestionSource.self, "Say what can be played to check a guess."),
        Route(.get, "/whistles/{whistle}/titles", CompleteTitle.self, "Offer known titles for a guess."),
        Route(.get, "/me/guesses", ListGuesses.self, "List your guesses, and how each stands."),
        Route(.get, "/leaderboard", GetLeaderboard.self, "List who has solved the most."),
        Route(.get, "/ids/suggestion", ResolveSuggestionID.self, "Complete the start of a suggestion's ID."),
    ]

    private static let tunes: [Route] = [
        Route(.post, "/identify", Identify.self, "Name a song from a whistle, notes, peaks or words.", cost: .matching),
        Route(
            .post, "/whistles/{whistle}/identify", SuggestSong.self, "Have the matcher suggest your whistle's song.",
            cost: .matching),
        Route(.get, "/tunebooks", ListTunebooks.self, "List the tunebooks."),
        Route(.delete, "/tunebooks/{name}", RemoveTunebook.self, "Remove a tunebook. For administrators."),
        Route(.get, "/tunebooks/{book}/tunes", ExportTunes.self, "List a book's tunes to share. For administrators."),
        Route(.get, "/songs/count", CountSongs.self, "Count the songs in the tunebooks."),
        Route(.get, "/tunes", ListTunes.self, "List and search tunes."),
        Route(.post, "/tunes", AddTunes.self, "Add tunes to a book. For administrators."),
        Route(.get, "/tunes/{id}", GetTune.self, "Get a tune with its notes."),
        Route(.patch, "/tunes/{id}", EditTune.self, "Correct a tune's names. For administrators."),
        Route(.get, "/scans", ListScans.self, "List the books' folders and last scans. For administrators."),
        Route(.get, "/scans/start", GetCollection.self, "Get what a scan starts from. For administrators."),
        Route(
            .get, "/scans/files", ListCollectionFiles.self, "List the files that scans have found. For administrators."),
        Route(.post, "/scans/steps", UpdateCollection.self, "Record a step of a scan. For administrators."),
        Route(.post, "/bulk/remove-tunes", RemoveTunes.self, "Remove tunes. For administrators."),
        Route(.post, "/bulk/relink-records", RelinkRecords.self, "Say which records a book has. For administrators."),
        Route(.get, "/ids/tune", ResolveTuneID.self, "Complete the start of a tune's ID."),
    ]

    private static let people: [Route] = [
        Route(.post, "/signup", SignUp.self, "Make an account, and get a token.", cost: .login),
        Route(.post, "/login", LogIn.self, "Exchange a name and password for a token.", cost: .login),
        Route(.post, "/login/link", UseLoginLink.self, "Exchange a one-time link's code for a token.", cost: .login),
        Route(.post, "/logout", LogOut.self, "Revoke this token, or all of yours."),
        Route(.get, "/me", WhoAmI.self, "Get your account."),
        Route(.put, "/me/password", SetPassword.self, "Set your password.", cost: .login),
        Route(.put, "/me/name", Rename.self, "Change your name.", cost: .login),
        Route(.get, "/users", ListUsers.self, "List the accounts. For administrators."),
        Route(.post, "/users", AddUser.self, "Make an account for someone. For administrators."),
        Route(.get, "/users/{name}", GetProfile.self, "Get a person's profile."),
        Route(.delete, "/users/{name}", RemoveUser.self, "Close an account. For administrators."),
        Route(.post, "/users/{name}/tokens", IssueToken.self, "Make another token for yourself."),
        Route(.delete, "/users/{name}/tokens", RevokeTokens.self, "Revoke all of a person's tokens and links."),
        Route(
            .delete, "/users/{name}/history", DropHistory.self, "Drop a person's earlier revisions and saved replies."),
        Route(.post, "/users/{name}/links", IssueLoginLink.self, "Make a one-time login link for yourself."),
        Route(
            .post, "/invitations/look", GetInvitation.self, "Say who an invitation is from, without using it.",
            cost: .read),
        Route(.post, "/invitations/accept", AcceptInvitation.self, "Join an invitation's channel with your account."),
        Route(
            .post, "/users/{name}/recovery", IssueRecoveryLink.self,
            "Make a link for someone who is locked out. For administrators."),
        Route(.post, "/invitations", Invite.self, "Make an invitation to sign up. For administrators."),
        Route(.put, "/users/{name}/role", SetRole.self, "Change someone's role. For administrators."),
        Route(.get, "/invitations", ListInvitations.self, "List unused invitations. For administrators."),
        Route(.delete, "/invitations/{id}", RevokeInvitation.self, "Revoke an invitation. For administrators."),
        Route(.delete, "/me", DeleteAccount.self, "Delete your account and your whistles, for good."),
    ]

    private static let notices: [Route] = [
        Route(.get, "/follows", ListFollows.self, "List what you follow."),
        Route(.post, "/follows", Follow.self, "Follow a genre, a person, a whistle or everything."),
        Route(.delete, "/follows", Unfollow.self, "Stop following a genre, a person, a whistle or everything."),
        Route(.get, "/whistles/{whistle}/following", IsFollowing.self, "Say whether you follow a whistle."),
        Route(.get, "/inbox", ListNotices.self, "List your notices, newest first."),
        Route(.post, "/inbox/read", MarkRead.self, "Mark notices as read."),
        Route(.get, "/me/devices", ListDevices.self, "List the browsers that your notices are pushed to."),
        Route(.post, "/me/devices", AddDevice.self, "Have your notices pushed to this login's browser."),
        Route(.delete, "/me/devices/{id}", RemoveDevice.self, "Stop the pushes to a browser."),
        Route(.post, "/me/feed", IssueFeed.self, "Make a secret address for your inbox as an Atom feed."),
        Route(.delete, "/me/feed", RevokeFeed.self, "Revoke your inbox's feed."),
        Route(.get, "/changes", ListChanges.self, "Replay what was created, updated and deleted, in order."),
    ]

    private static let community: [Route] = [
        Route(.get, "/channels", ListChannels.self, "List public channels and your own."),
        Route(.post, "/channels", CreateChannel.self, "Make a channel."),
        Route(.get, "/channels/{name}", GetChannel.self, "Get a channel."),
        Route(.delete, "/channels/{name}", DeleteChannel.self, "Delete your channel. Its whistles become private."),
        Route(.put, "/channels/{name}/membership", JoinChannel.self, "Join a channel."),
        Route(.delete, "/channels/{name}/membership", LeaveChannel.self, "Leave a channel, or decline it."),
        Route(.get, "/channels/{name}/members", ListMembers.self, "List a channel's members."),
        Route(.put, "/channels/{name}/members/{user}", InviteToChannel.self, "Invite someone to a channel."),
        Route(.delete, "/channels/{name}/members/{user}", RemoveFromChannel.self, "Take someone out of your channel."),
        Route(.get, "/channels/{channel}/messages", ListMessages.self, "List a channel's messages, newest first."),
        Route(.post, "/channels/{channel}/messages", Say.self, "Write in a channel."),
        Route(.get, "/whistles/{whistle}/comments", ListComments.self, "List a whistle's comments."),
        Route(.post, "/whistles/{whistle}/comments", AddComment.self, "Comment on a whistle."),
        Route(.delete, "/messages/{id}", DeleteMessage.self, "Delete your message or comment."),
        Route(.get, "/whistles/{whistle}/shares", ListShares.self, "Say who your whistle is open to."),
        Route(.put, "/whistles/{whistle}/shares/{user}", Share.self, "Open your private whistle to someone."),
        Route(.delete, "/whistles/{whistle}/shares/{user}", Unshare.self, "Close your whistle to someone again."),
        Route(.post, "/whistles/{whistle}/guest-link", MakeGuestLink.self, "Make a guest link for your whistle."),
        Route(.delete, "/whistles/{whistle}/guest-link", EndGuestLink.self, "End your whistle's guest link."),
        Route(.get, "/guests/{code}", GetGuestView.self, "Open a guest link. It needs no account."),
        Route(.post, "/guests/{code}/guesses", GuessAsGuest.self, "Guess through a guest link. It needs no account."),
        Route(.get, "/people", FindPeople.self, "Search the names of people who allow it."),
        Route(.put, "/me/findable", SetFindable.self, "Say whether others may find you by name."),
        Route(
            .get, "/ids/item", ResolveItemID.self, "Complete the start of a whistle's, suggestion's or message's ID."),
    ]

    private static let moderation: [Route] = [
        Route(.post, "/reports", ReportItem.self, "Report a whistle, suggestion or message. It needs no account."),
        Route(.get, "/reports", ListReports.self, "List reports. For moderators."),
        Route(.post, "/moderation/dismiss", DismissReports.self, "Close an item's reports. For moderators."),
        Route(.post, "/moderation/hide", Hide.self, "Hide a whistle, suggestion or message. For moderators."),
        Route(.post, "/moderation/restore", Unhide.self, "Restore what was hidden. For moderators."),
        Route(.post, "/moderation/ban", Ban.self, "Ban someone. For moderators."),
        Route(.post, "/moderation/unban", Unban.self, "Lift a ban. For moderators."),
        Route(
            .get, "/moderation/abandoned", ListAbandoned.self,
            "List whistles whose askers have vanished. For moderators."),
        Route(
            .post, "/moderation/accept", AcceptForAsker.self, "Accept an answer for a vanished asker. For moderators."),
        Route(.get, "/moderation/log", ListModeration.self, "List what moderators have done. For moderators."),
        Route(.get, "/statistics", GetStatistics.self, "Get the library's counts and rates. For administrators."),
    ]

    private static let library: [Route] = [
        Route(.get, "/site", GetSitePolicy.self, "Get the site's name, description and rules."),
        Route(
            .patch, "/site", ChangeSitePolicy.self, "Change the site's name, description or rules. For administrators."),
        Route(.get, "/library", DescribeLibrary.self, "Get the library's address, sign-up policy and limits."),
        Route(.get, "/genres", ListGenres.self, "List the genres."),
        Route(.post, "/genres", AddGenre.self, "Add a genre. For administrators."),
        Route(.post, "/batch", Batch.self, "Run several requests, saving all or none."),
    ]
}
