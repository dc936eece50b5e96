// `Problem`, `LocalPath`, `AudioFormat` and `DownloadCache` come with `import WhistleKit`.
@_exported import WhistleAudio
@_exported import WhistleStorage
@_exported import WhistleSystem
