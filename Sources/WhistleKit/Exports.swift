// `Problem`, `LocalPath`, `AudioFormat`, `Note` and `DownloadCache` come with `import WhistleKit`.
@_exported import WhistleAudio
@_exported import WhistleMelody
@_exported import WhistleStorage
@_exported import WhistleSystem
