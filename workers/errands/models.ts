import { isPriced } from '#core/models/price';
import type { Catalogue } from '#core/views/endpoint';
import { usableEndpoints } from '#store/endpoints';
import { probe } from '../models/check';
import { connect } from '../models/connection';
import type { Tools } from '../tools';

export async function listModels({ store }: Tools): Promise<Catalogue[]> {
  return Promise.all(
    (await usableEndpoints(store)).map(async (endpoint) => {
      const { names, problem } = await probe(connect(endpoint));
      const models = names
        .toSorted()
        .map((name) => ({ name, priced: isPriced({ model: name }, endpoint.baseUrl) }));
      return { endpoint: endpoint.name, models, problem };
    }),
  );
}
