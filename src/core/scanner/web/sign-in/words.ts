// Fields are found by their type, their `autocomplete` and their place. Words only choose among what that leaves.
import { wordsOf } from '../../../platform/net/writes/words.js';

export const NEEDS_A_USER = 'the form asks for one. Give it with --login-user';
export const NEEDS_A_CODE = 'the site asks for one. Put its secret in PARAPET_LOGIN_TOTP';

export const NAMES_A_USER = /user|login|mail|name|account|^u$/i;
export const NAMES_A_CODE = /(?<![a-z])(?:t?otp|mfa|2fa)|(?:two|second).?factor|one.?time|authenticator/i;

const SIGNS_IN =
  /\b(?:(?:log|sign) ?(?:in|on)|sso|anmeld\w*|einloggen|(?:se )?connecter|connexion|iniciar sess?(?:ion|ao)|acceder|ingresar|entrar|accedi|inloggen|aanmelden|zaloguj|logowanie|logga in|logg? inn|log ind|kirjaudu|prihlas\w+|bejelentkezes|giris|masuk)\b|đang nhap|войти|вход|увійти|σύνδεση|ログイン|サインイン|登录|登入|로그인|تسجيل الدخول|התחבר|เข้าสู่ระบบ/u;
const TURNS_BACK =
  /\b(?:cancel|deny|decline|reject|abort|back|no|forgot\w*|reset|resend|show|hide|close|abbrechen|ablehnen|annuler|refuser|cancelar|rechazar)\b|отмена|キャンセル|取消|拒绝/u;

export function saysSignIn(text: string): boolean {
  return SIGNS_IN.test(wordsOf(text).join(' '));
}

/** Whether a control's words say that it does not go on with the sign-in. */
export function turnsBack(text: string): boolean {
  return TURNS_BACK.test(wordsOf(text).join(' '));
}
