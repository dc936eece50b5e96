import FoundationEssentials
import TestSupport
import Testing

@testable import WhistleKit

@Suite(.bounded)
struct RecordingDateTests {
    func found(_ tags: [String: String] = [:], _ name: String? = nil) -> String? {
        RecordingDate.find(tags: tags, fileName: name, utcOffset: 60).map { String(($0 + 3600).isoText.prefix(19)) }
    }

    @Test(arguments: [
        "WhatsApp Audio 2019-04-23 at 18.05.33.ogg", "WhatsApp Ptt 2019-04-23 at 6.05.33\u{202F}PM.opus",
        "WhatsApp Audio 2019-04-23 um 18.05.33 (1).ogg", "audio_2019-04-23_18-05-33.ogg",
        "audio_12@23-04-2019_18-05-33.ogg",
        "signal-2019-04-23-180533.aac", "signal-2019-04-23-18-05-33-123.m4a", "20190423 180533-1F2E3D4C.m4a",
        "REC20190423180533.wav", "Recording_20190423_180533.m4a", "2019_04_23_18_05_33.mp3", "190423-180533.WAV",
        "Call recording Mum_190423_180533.m4a", "GMT20190423-170533_Recording.m4a", "PXL_20190423_170533123.mp4",
        "audioclip-1556039133000-12345.mp4", "2019-04-23T17:05:33Z.wav", "Marsh_20190423_170533_Z.wav",
        "20190423_170533 UTC.wav",
        "20190423T130533-0400.wav", "Site_20190423_190533+0200_take.wav", "2019-04-23 22.35.33 UTC+5.30.wav",
        "20190423_130533_EDT.wav",
        "20190423_180533-01.wav", "20190423_180533_zebra.wav", "20190423_180533 West pier.wav",
        "20190423_180533-0001.wav", "Aufnahme 23.04.2019 18.05.33.m4a",
    ])
    func aNameGivesItsTime(name: String) { #expect(found([:], name) == "2019-04-23T18:05:33") }

    @Test(arguments: [
        ("PTT-20190423-WA0007.opus", "2019-04-23T12:00:00"), ("190423_0012.wav", "2019-04-23T12:00:00"),
        ("190423_1805.MP3", "2019-04-23T18:05:00"), ("Apr 23, 2019 at 6-05 PM.m4a", "2019-04-23T18:05:00"),
        ("idea 23 April 2019.wav", "2019-04-23T12:00:00"), ("04.03.2019 take 2.wav", "2019-03-04T12:00:00"),
        ("Voice 001_190423.m4a", "2019-04-23T12:00:00"), ("RPReplay_Final1556039133.mp4", "2019-04-23T18:05:33"),
        ("2019年4月23日 18時05分.m4a", "2019-04-23T18:05:00"), ("23.04.19 Probe.wav", "2019-04-23T12:00:00"),
        ("2019-04-23 01 Intro.flac", "2019-04-23T12:00:00"),
    ])
    func orItsDay(name: String, expected: String) { #expect(found([:], name) == expected) }

    @Test(arguments: [
        "New Recording 96.m4a", "ZOOM0001.WAV", "1999.mp3", "03-04-2019.wav", "20191345.wav", "20990101.wav",
        "123456.wav",
        "+441632960123.amr", "Summer 2019.wav", "720190423.wav", "03 December 1963 (Oh What a Night).mp3",
        "01 - August 2019 jam.wav", "Summer 2019 10 12 bar blues.wav", "Call 0171-120315-4455.amr",
        "a3f20110304b9c.ogg", "v1.2.2019 mix.wav",
    ])
    func otherNumbersAreNoDate(name: String) { #expect(found([:], name) == nil) }

    @Test(arguments: [
        "2019-04-23 18:05", "2019:04:23 18:05:00", "23.04.2019 18:05", "4/23/2019 6:05 PM", "Tue Apr 23 18:05:00 2019",
        "Tue, 23 Apr 2019 17:05:00 GMT", "2019-04-23T19:05:00+0200", "23 April 2019, 18:05",
    ])
    func aTagIsReadHoweverItIsWritten(text: String) { #expect(found(["date": text]) == "2019-04-23T18:05:00") }

    @Test func tagsComeFirstButGiveWayToAFinerTimeWithinThem() {
        #expect(found(["date": "2018-01-02"], "20190423.wav") == "2018-01-02T12:00:00")
        #expect(found(["date": "2019"], "20190423.wav") == "2019-04-23T12:00:00")
        #expect(found(["date": "1998", "creation_time": "2019-04-23T17:05:00Z"]) == "1998-01-01T12:00:00")
        #expect(found(["date": "2019-04", "creation_time": "2019-04-23T17:05:00Z"]) == "2019-04-23T18:05:00")
        #expect(found(["date": "23 April 2019"], "20190423_1805.wav") == "2019-04-23T18:05:00")
        #expect(found(["date": "03/04/2019"]) == "2019-01-01T12:00:00")
        #expect(found(["creation_time": "1904-01-01T00:00:00Z"], "20190423.wav") == "2019-04-23T12:00:00")
    }
}
