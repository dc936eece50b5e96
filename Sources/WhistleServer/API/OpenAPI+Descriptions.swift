import WhistleKit

extension Route.Topic {
    var summary: String {
        switch self {
        case .whistles: "Posting, hearing, listing, editing and deleting recordings."
        case .archive: "Imports, exports, takes and sealing."
        case .suggestions: "Guessing a song, voting, and accepting an answer."
        case .tunes: "Naming a melody, and the songs that the matcher knows."
        case .people: "Accounts, logins and invitations."
        case .notices: "Following, the inbox, pushes and the history of changes."
        case .community: "Channels, comments and sharing."
        case .moderation: "Reports, hiding and bans."
        case .library: "The site's rules, its genres, and batches of requests."
        }
    }
}

extension OpenAPI {
    /// Parameters that mean the same wherever they appear.
    static let parameterDescriptions: [String: String] = [
        "after": "The 'next' of the page before.",
        "limit": "The most items to return.",
        "unanswered": "Only other people's whistles on which you have no suggestion or vote.",
        "unguessed": "Only whistles with no suggestion at all.",
        "asked": "Only your own whistles that are not private.",
        "solvedBy": "The name of the person whose suggestion was accepted.",
        "fieldChoices": "Fields that a whistle must have, each with any one of the values.",
    ]

    /// What the fields of the main records mean, by record.
    static let fieldDescriptions: [String: [String: String]] = [
        "Whistle": [
            "id": "Twelve characters, read in any case.",
            "owner": "The name of whoever posted it.",
            "title": "The owner's title for the recording, which need not be the song's.",
            "comment": "What the owner says about it.",
            "genre": "One of the library's genres.",
            "visibility": "Who can hear it. In a private channel it is 'channel'.",
            "channel": "The name of the channel that it is in.",
            "fields": "Further details, under names that the owner chose. Only the owner gets the private ones.",
            "privateFields": "The names of the fields that only the owner sees. Null for everyone else.",
            "recordedAt": "When it was recorded, if that is known.",
            "question": "False if it is just something to hear, which nobody is asked to name.",
            "revision": "Counts its edits, from 1. Send it as ifRevision to refuse a stale edit.",
            "createdAt": "When it was added.",
            "status": "Solved once a suggestion is accepted.",
            "answer": "The accepted suggestion, in brief.",
            "suggestionCount": "How many songs have been suggested.",
            "audio": "The facts of the recording. Null for a sealed whistle.",
            "origin": "The file that it came from. Null for everyone but the owner.",
            "hidden": "Whether a moderator has hidden it from everyone but the owner.",
            "sealed": "Whether the library holds it only encrypted.",
            "envelope": "A sealed whistle's encrypted details, in base 64.",
        ],
        "Audio": [
            "sha256": "The hash of the original file. Null for everyone but the owner.",
            "bytes": "The size of the original file.",
            "format": "The original's format, such as wav.",
            "seconds": "Its length, as decoded.",
            "sampleRate": "In hertz.",
            "channels": "How many channels of sound it has.",
        ],
        "Suggestion": [
            "id": "Twelve characters, read in any case.",
            "whistle": "The ID of the whistle that it is for.",
            "author": "Who made it. Null for the matcher, and for an author who has left.",
            "automatic": "Whether the matcher made it.",
            "title": "The song's title.",
            "otherTitles": "What else the song is called, if it came from a tune that says so.",
            "artist": "Who wrote or performs the song.",
            "note": "The author's remark.",
            "link": "Where to hear the song.",
            "state": "What the whistle's owner has made of it.",
            "votes": "How many back it, with its author.",
            "backers": "Those who voted for it, apart from its author.",
            "yours": "Whether you are its author.",
            "unverified": "Whether it came in a member's export, so that its names are only their word.",
            "createdAt": "When it was made.",
            "corrected": "Whether the whistle's owner has changed its title or artist.",
            "withheld": "Whether its note and link were written for fewer people than can now hear the whistle.",
            "source": "What the matcher found the song in. Null for a person's suggestion.",
        ],
        "Match": [
            "kind": "Whether a tune or a whistle matched.",
            "id": "The ID of that tune or whistle.",
            "title": "The song's title, or an unsolved whistle's own.",
            "otherTitles": "What else the song is called.",
            "artist": "Who wrote or performs the song.",
            "namesSong": "Whether the title is a song's.",
            "book": "The tune's book.",
            "source": "The name of the file that it came from, if you may know it.",
            "offsetSeconds": "Where in it the query begins, or its music if that comes late.",
            "certainty": "An estimate, from 0 to 1, of the chance that this is the song.",
            "confident": "Whether it is sure enough to be suggested unasked.",
            "likely": "Whether it is worth showing.",
            "others": "Further tunes and whistles of the same song, which fit less well.",
            "foundBy": "The ways in which it was found, the strongest first.",
            "line": "The one line of the song's words that matched, with its time if that is known.",
            "preview": "What you would hear of a tune. Null for a whistle.",
        ],
        "Tune": [
            "id": "Twelve characters, read in any case.",
            "title": "The song's title.",
            "otherTitles": "What else the song is called.",
            "composer": "Who wrote it.",
            "artist": "Who performs it.",
            "album": "The album that its record is on.",
            "book": "The name of its tunebook.",
            "source": "The name of the file that it came from. A record's is empty unless you are an administrator.",
            "seconds": "Its length.",
            "recordPath": "Where its record is kept. Only administrators are told.",
            "extractorVersion": "The version that heard its notes in a record. Null for written music.",
            "preview": "What you would hear of it: its record, its notes or nothing.",
            "missing": "Whether the last scan did not find its file. It still matches.",
            "corrected": "Whether someone has changed its names, which a scan then leaves alone.",
        ],
        "Notice": [
            "id": "Twelve characters, read in any case.",
            "kind": "What happened.",
            "message": "The same in words, for people. The wording may change.",
            "whistle": "The ID of the whistle that it is about.",
            "channel": "The name of the channel that it is about.",
            "count": "How many whistles or messages it stands for.",
            "actor": "Who did it.",
            "unread": "Whether it has yet to be marked as read.",
            "createdAt": "When it happened.",
        ],
        "Change": [
            "token": "Its place in the library's history. Send it as after to carry on from here.",
            "action": "Losing sight of a record is a delete, and gaining it a create.",
            "kind": "Which kind of record changed.",
            "id": "The record's ID.",
            "parent": "The ID of the whistle that the record belongs to.",
            "madeAt": "When it was committed.",
            "whistle": "The whistle as it is now, if that is the kind and you can still see it.",
            "suggestion": "The suggestion as it is now, if that is the kind and you can still see it.",
            "notice": "The notice as it is now, if that is the kind and you can still see it.",
            "message": "The message as it is now, if that is the kind and you can still see it.",
            "channel": "The channel as it is now, if that is the kind and you can still see it.",
        ],
        "Problem": [
            "code": "A name for programs to test.",
            "message": "The cause, as a sentence.",
            "hint": "The remedy, as a sentence.",
            "command": "The command line that the hint suggests. The key is absent if there is none.",
            "ancestor": "For a conflict, the whistle that the edit was made to.",
            "current": "For a conflict, the whistle as it is now.",
            "attempted": "For a conflict, the whistle as the edit would have left it.",
        ],
    ]
}
