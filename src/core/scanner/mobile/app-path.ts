/** Whether a target, as typed, names an app's file. Bundles count, so that they are refused as such and not looked up. */
export function isAppPath(text: string): boolean {
  return /\.(?:apk|ipa|aab|xapk|apks|apkm)$/i.test(text.trim()) && !/^\s*https?:\/\//i.test(text);
}
