<!-- Written by `python -m generator` from the tools' declarations. -->
<macros>
    <xml name="--calls">
        <param argument="--calls" type="data" format="tabular,tsv,csv" optional="true" label="Calls" help="@REQUIRED@ Loci by cell types, 1 for open and 0 for closed." />
    </xml>
    <xml name="--levels">
        <param argument="--levels" type="data" format="tabular,tsv,csv" optional="true" label="Levels" help="levels.tsv, from the tool levels. With it, the result does not follow depth." />
    </xml>
    <xml name="--groups">
        <param argument="--groups" type="data" format="tabular,tsv,csv" optional="true" label="Groups of loci" help="@REQUIRED@ Locus clusters, index sets, or your own table with the columns chrom, start, end and group." />
    </xml>
    <xml name="--tree">
        <param argument="--tree" type="data" format="newick,csv,tabular,tsv,txt" optional="true" label="Lineage tree" help="@REQUIRED@ One parent,child pair on each line, or Newick. Spell the cell types as your samples do." />
    </xml>
    <xml name="-k">
        <param argument="-k" type="text" optional="true" label="Numbers of cell type clusters" help="Such as 8, 2-12 or 3,8,12. If empty, 2-12, as far as the tree allows.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <xml name="other_options">
        <param argument="--effort" type="float" min="0" value="1.0" label="Effort to prove the cell type clusters optimal" help="Multiplies the work allowed; 0 gives local search alone." />
        <param argument="--seed" type="integer" min="0" value="0" label="Random seed" help="The same seed gives the same result." />
    </xml>
    <xml name="accessibility.tsv" token_name="accessibility">
        <data name="@NAME@" format="tabular" from_work_dir="out/accessibility.tsv" label="Where each group is open on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="group,cell_type,cluster,open,group_digest" />
            </actions>
        </data>
    </xml>
    <xml name="coclusters.tsv" token_name="coclusters">
        <data name="@NAME@" format="tabular" from_work_dir="out/coclusters.tsv" label="Co-clusters on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="k,group,cluster,loci,cell_types,mean,two_state,state,open" />
            </actions>
        </data>
    </xml>
    <xml name="fit.tsv" token_name="fit">
        <data name="@NAME@" format="tabular" from_work_dir="out/fit.tsv" label="Fit for each k on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="k,sse,optimal,r2_total,r2_cell_type,two_state_sse,two_state_r2_total,two_state_r2_cell_type,chosen" />
            </actions>
        </data>
    </xml>
    <xml name="cell_clusters.tsv" token_name="cell_clusters">
        <data name="@NAME@" format="tabular" from_work_dir="out/cell_clusters.tsv" label="Cell type clusters on ${on_string}">
            <yield />
            <actions>
                <action name="column_names" type="metadata" default="cell_type" />
            </actions>
        </data>
    </xml>
    <token name="@LINK_INPUTS@"><![CDATA[
#silent $boxes.append(('--calls', 'Calls', [$calls], 'file', True))
#silent $boxes.append(('--levels', 'Levels', [$levels], 'file', False))
#silent $boxes.append(('--groups', 'Groups of loci', [$groups], 'file', True))
#if $lineage.source == 'history'
    #silent $boxes.append(('--tree', 'Lineage tree', [$lineage.tree], 'file', True))
#end if
@LINK_FILES@
    ]]></token>
    <token name="@COMMAND@"><![CDATA[
chromlineage tree-cocluster
@FILE_OPTIONS@
#if $k
    -k $quote(str($k))
#end if
--effort $advanced.effort
--seed $advanced.seed
@THREADS@
    ]]></token>
</macros>
