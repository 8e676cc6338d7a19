import { HTTPException } from 'hono/http-exception';
import { loginCookie, signIn } from '../../api/access';
import { servingInstance } from '../../api/serving';

/** The login link: trades the token in the address for a cookie, and leaves the address behind. */
export async function GET({ url, headers }: Request): Promise<Response> {
  const instance = servingInstance();
  const token = new URL(url).searchParams.get('token') ?? '';
  try {
    const reply: HeadersInit = (await signIn(instance, token))
      ? { Location: '/', 'Set-Cookie': loginCookie(instance, headers, token) }
      : { Location: '/?refused=1' };
    return new Response(null, { status: 303, headers: reply });
  } catch (error) {
    if (error instanceof HTTPException) return error.getResponse();
    throw error;
  }
}
